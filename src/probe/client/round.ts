import { sha256 } from "../../common/sha256.ts";
import { cannotMeasure } from "../cannot-measure.ts";
import type { Counter } from "../counter.ts";
import type { Answer, Request } from "../http.ts";
import { endsWithin, type Limits, seconds } from "../limits.ts";
import { type ClientFunction, demand } from "../options.ts";
import { numbered } from "../story.ts";
import { type Ending, runCommand, runFunction } from "../subjects/command.ts";
import { type Gateway, type Handler, jsonAnswer } from "./gateway.ts";
import type { Intents } from "./intents.ts";
import { type Fault, Traffic } from "./traffic.ts";
import { isWrite } from "./writes.ts";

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
  /** The failures, as `seenByClient`, after which it sent nothing for a whole timeout. */
  readonly neverRetried: Set<string>;
  /** Tells the user why the trial takes long. */
  readonly showWait: (words: string) => void;
  /** What the clean run showed. */
  usual: { writes: number; ms: number };
}

/** What the client said by the way it ended. "nothing" is a failure or a kill. */
export type Claim = "success" | "nothing" | "never ended";

/** One intent, carried out by a client that is run again when it fails. */
export class Round {
  readonly client: Client;
  readonly traffic: Traffic;
  readonly intent: string;
  /** A hash of every answer and kill so far. If two rounds share it, they look the same. */
  seenByClient = "";
  hasRefusedOldRow = false;
  hasPassedOldRow = false;
  #killer = new AbortController();
  #lastOutput = "";

  constructor(client: Client, faultFor: (position: number) => Fault | undefined = () => undefined) {
    this.client = client;
    this.traffic = new Traffic(client.deliver, faultFor);
    this.intent = client.intents.next();
    client.gateway.handler = async (request) => {
      const answer = await this.#handle(request);
      this.#noteSeen(answer ? `${answer.status} ${answer.body}` : "no answer");
      return answer;
    };
  }

  /** Kills the run that started last. */
  kill(): void {
    this.#noteSeen("killed");
    this.traffic.isClientDead = true;
    this.#killer.abort();
  }

  async runOnce(who = "The client"): Promise<Claim> {
    const ending = await this.#execute();
    if (!ending) {
      this.tell(`${who} was still running after ${seconds(this.client.limits)}.`);
      return "never ended";
    }
    const end = ending.isSuccess
      ? "which claims success"
      : `at N = ${await this.client.counter.soFar()}`;
    this.tell(`${who} ${ending.how}, ${end}.`);
    return ending.isSuccess ? "success" : "nothing";
  }

  cannotMeasure(why: string): Error {
    return cannotMeasure(`${why}\n${numbered(this.traffic.story)}`, this.#lastOutput);
  }

  /** Many runs in a row may end in the same way. They make one step of the story. */
  tell(step: string): void {
    if (this.traffic.story.at(-1) !== step) this.traffic.story.push(step);
  }

  #noteSeen(event: string): void {
    this.seenByClient = sha256(this.seenByClient + event);
  }

  /** A write for an earlier intent gets no fault, and is kept from moving the count. */
  async #handle(request: Request): Promise<Answer | undefined> {
    if (!isWrite(request)) return this.traffic.handle(request);
    const { intents, ownReply, deliver } = this.client;
    const oldRow = intents.oldRow(request, this.intent);
    if (!oldRow) {
      intents.noteSent(request, this.intent);
      return this.traffic.handle(request);
    }
    if (oldRow.isApplied) {
      this.tell(`${request.method} for an earlier intent that had its effect. It was passed on.`);
      this.hasPassedOldRow = true;
      return deliver(request);
    }
    this.tell(`${request.method} for an earlier intent, which is not counted.`);
    this.hasRefusedOldRow ||= !ownReply;
    return ownReply ?? notNow;
  }

  /** Undefined if it had to be stopped. */
  async #execute(): Promise<Ending | undefined> {
    const { program, gateway, limits } = this.client;
    const killer = new AbortController();
    this.#killer = killer;
    const signal = AbortSignal.any([killer.signal, limits.signal]);
    const [url, intent] = [gateway.url, this.intent];
    const running =
      typeof program === "string"
        ? runCommand(program, { LOST_REPLY_URL: url, LOST_REPLY_INTENT: intent }, signal)
        : runFunction(() => program({ url, intent, signal }));
    const isInTime = await endsWithin(running, limits);
    if (!isInTime) killer.abort();
    demand(await endsWithin(running, limits), "The client went on after its signal had aborted.");
    const ending = await running;
    this.#lastOutput = ending.output;
    this.traffic.isClientDead = false;
    if (!isInTime) return undefined;
    return killer.signal.aborted ? { ...ending, isSuccess: false, how: "was killed" } : ending;
  }
}
