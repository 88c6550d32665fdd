import type { Counter } from "../counter.ts";
import { type Answer, meaningOf, type Request } from "../http.ts";
import { endsWithin, type Limits, seconds } from "../limits.ts";
import { type ClientFunction, demand } from "../options.ts";
import type { Explanation, Finding } from "../result.ts";
import { numbered } from "../story.ts";
import { type Ending, runCommand, runFunction } from "../subjects/command.ts";
import { unusable } from "../unusable.ts";
import { causeOfDuplicate, causes, EMPTY_OUTBOX } from "./causes.ts";
import { type Gateway, type Handler, isWrite, jsonAnswer, keyOf } from "./gateway.ts";
import type { Intents } from "./intents.ts";
import { type Fault, Traffic } from "./traffic.ts";

const MAX_RUNS = 3;
const notNow = jsonAnswer(503, { error: { message: "The probe is testing another intent." } });

export interface Client {
  readonly program: string | ClientFunction;
  readonly gateway: Gateway;
  readonly deliver: Handler;
  readonly counter: Counter;
  /** What the probe answers, if it plays the endpoint itself. */
  readonly ownReply?: Answer;
  readonly intents: Intents;
  readonly limits: Limits;
  /** What the clean run showed. */
  usual: { writes: number; ms: number };
}

export type Claim = "success" | "nothing" | "never ended";

/** One intent, carried out by a client that is run again when it fails. */
export class Round {
  readonly client: Client;
  readonly traffic: Traffic;
  readonly #intent: string;
  /** Whether a write for an earlier intent was turned away. */
  hasHeldBack = false;
  #killer = new AbortController();
  #lastOutput = "";

  constructor(client: Client, faultFor: (position: number) => Fault | undefined = () => undefined) {
    this.client = client;
    this.traffic = new Traffic(client.deliver, faultFor);
    this.#intent = client.intents.next();
    client.gateway.handler = (request) => this.#handle(request);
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
    if (!isClaimed) client.intents.leaveUnfinished(this.#intent, effects);
    if (effects > 1) {
      return this.finding("duplicate", effects, causeOfDuplicate(traffic.keysLike(position)));
    }
    if (isClaimed && effects === 0) return this.finding("lost", effects, ifLost);
    const isStuck = claims.includes("never ended");
    if (this.hasHeldBack && (isStuck || traffic.writes.length === 0)) {
      throw this.cannotMeasure(`The client may be waiting for an earlier intent. ${EMPTY_OUTBOX}`);
    }
    if (isStuck) return this.finding("stuck", effects, causes.neverEnds);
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

  /** A write for an earlier intent gets no fault, and is kept from moving the count. */
  async #handle(request: Request): Promise<Answer | undefined> {
    const { intents, ownReply, deliver } = this.client;
    const key = isWrite(request) ? keyOf(request) : undefined;
    const leftover = intents.leftover(key, this.#intent);
    if (!leftover) {
      intents.noteSent(key, this.#intent);
      return this.traffic.handle(request);
    }
    const { story } = this.traffic;
    if (leftover.isApplied) {
      story.push(`${request.method} repeated an earlier intent's key, and was passed on.`);
      return deliver(request);
    }
    story.push(`${request.method} for an earlier intent, which is not counted.`);
    this.hasHeldBack ||= !ownReply;
    return ownReply ?? notNow;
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
