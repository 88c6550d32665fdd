import { randomUUID } from "node:crypto";
import type { Counter } from "../counter.ts";
import { meaningOf } from "../http.ts";
import { endsWithin, type Limits, seconds } from "../limits.ts";
import { type ClientFunction, demand } from "../options.ts";
import type { Explanation, Finding } from "../result.ts";
import { numbered } from "../story.ts";
import { type Ending, runCommand, runFunction } from "../subjects/command.ts";
import { unusable } from "../unusable.ts";
import { causeOfDuplicate, causes } from "./causes.ts";
import type { Gateway, Handler } from "./gateway.ts";
import { type Fault, Traffic } from "./traffic.ts";

const MAX_RUNS = 3;

export interface Client {
  readonly program: string | ClientFunction;
  readonly gateway: Gateway;
  readonly deliver: Handler;
  readonly counter: Counter;
  readonly limits: Limits;
  /** What the clean run showed. */
  usual: { writes: number; ms: number };
}

export type Claim = "success" | "nothing" | "never ended";

/** One intent, carried out by a client that is run again when it fails. */
export class Round {
  readonly client: Client;
  readonly traffic: Traffic;
  readonly #intent = randomUUID();
  #killer = new AbortController();
  #lastOutput = "";

  constructor(client: Client, faultFor: (position: number) => Fault | undefined = () => undefined) {
    this.client = client;
    this.traffic = new Traffic(client.deliver, faultFor);
    client.gateway.handler = this.traffic.handle;
  }

  /** Kills the run that started last. */
  kill(): void {
    this.traffic.isCut = true;
    this.#killer.abort();
  }

  async supervise(who = "The client", runs = MAX_RUNS): Promise<Claim> {
    const { story } = this.traffic;
    for (let run = 1; run <= runs; run++) {
      const ending = await this.#runOnce();
      if (!ending) {
        story.push(`${who} was still running after ${seconds(this.client.limits)}.`);
        return "never ended";
      }
      if (ending.isSuccess) {
        story.push(`${who} ${ending.how}, which claims success.`);
        return "success";
      }
      const next = run < runs ? " It was run again with the same intent." : "";
      story.push(`${who} ${ending.how}, at N = ${await this.client.counter.soFar()}.${next}`);
    }
    return "nothing";
  }

  /** Ends the round. `position` is that of the write which the trial was about. */
  async judge(
    claims: Claim[],
    position: number,
    ifLost: Explanation = causes.claimedTooSoon,
  ): Promise<Finding> {
    const { traffic, client } = this;
    await traffic.drained();
    const isClaimed = claims.includes("success");
    const isAccepted = traffic.successes >= client.usual.writes;
    const effects = await client.counter.settle(isClaimed || isAccepted ? 1 : 0);
    if (effects > 1) {
      return this.finding("duplicate", effects, causeOfDuplicate(traffic.keysLike(position)));
    }
    if (isClaimed && effects === 0) return this.finding("lost", effects, ifLost);
    if (claims.includes("never ended")) return this.finding("stuck", effects, causes.neverEnds);
    if (traffic.writes.length === 0) throw this.cannotMeasure("The client sent nothing.");
    if (effects === 0 && traffic.answers.some((answer) => meaningOf(answer) !== "success")) {
      throw this.cannotMeasure("The endpoint no longer applies the client's requests.");
    }
    return this.finding(isClaimed ? "no violation seen" : "unresolved", effects);
  }

  finding(outcome: Finding["outcome"], effects: number, explanation?: Explanation): Finding {
    return { outcome, effects, expected: 1, story: this.traffic.story, ...explanation };
  }

  cannotMeasure(why: string): Error {
    return unusable(`${why}\n${numbered(this.traffic.story)}`, this.#lastOutput);
  }

  /** Undefined if it had to be stopped. */
  async #runOnce(): Promise<Ending | undefined> {
    const { program, gateway, limits } = this.client;
    const killer = new AbortController();
    this.#killer = killer;
    const signal = AbortSignal.any([killer.signal, limits.signal]);
    const [url, intent] = [gateway.url, this.#intent];
    const running =
      typeof program === "string"
        ? runCommand(program, { LOST_REPLY_URL: url, LOST_REPLY_INTENT: intent }, signal)
        : runFunction(() => program({ url, intent, signal }));
    const isInTime = await endsWithin(running, limits);
    if (!isInTime) killer.abort();
    demand(await endsWithin(running, limits), "The client went on after its signal had aborted.");
    const ending = await running;
    this.#lastOutput = ending.output;
    this.traffic.isCut = false;
    if (!isInTime) return undefined;
    return killer.signal.aborted ? { ...ending, isSuccess: false, how: "was killed" } : ending;
  }
}
