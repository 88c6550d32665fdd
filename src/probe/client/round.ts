import type { Answer } from "../answer.ts";
import { cannotMeasure } from "../cannot-measure.ts";
import type { Counter } from "../counter.ts";
import type { DatabaseSteps } from "../database/steps.ts";
import type { Request } from "../http.ts";
import { endsWithin, type Limits, seconds } from "../limits.ts";
import { type ClientFunction, demand } from "../options.ts";
import { numbered } from "../story.ts";
import { type Ending, runCommand, runFunction } from "../subjects/command.ts";
import { type Caller, errorAnswer, type Gateway, type Reply } from "./gateway.ts";
import type { Intents } from "./intents.ts";
import { type Deliver, type FaultFor, Traffic } from "./traffic.ts";
import { intentsIn, isWrite } from "./writes.ts";

/** 12 s by default, which is above the common timeout of 10 s. */
const SHARE_TO_GIVE_UP = 0.3;

const notNow = errorAnswer(503, "The probe is testing another intent.");

export interface Client {
  readonly program: string | ClientFunction;
  readonly gateway: Gateway;
  readonly deliver: Deliver;
  readonly counter: Counter;
  /** What the probe answers, if it plays the endpoint itself. */
  readonly ownReply?: Answer;
  readonly database?: DatabaseSteps;
  readonly intents: Intents;
  readonly limits: Limits;
  /** How long to wait for the client to retry. `supervise` shortens it. */
  patience: Limits;
  /** Tells the user why the trial takes long. */
  readonly showWait: (words: string) => void;
  /** What the clean run showed. */
  usual: { writes: number; successes: number; ms: number; isJsonRpc?: boolean };
}

/**
 * What the client said by the way it ended. "nothing" is a failure or a kill. "stopped" means that
 * the probe ended a client which was right to go on waiting.
 */
export type Claim = "success" | "nothing" | "stopped" | "never ended";

/** One intent, carried out by a client that is run again when it fails. */
export class Round {
  readonly client: Client;
  readonly traffic: Traffic;
  readonly intent: string;
  /** What the round was meant to show, and did not. */
  note?: string;
  /** The run that started last. */
  running: Promise<unknown> = Promise.resolve();
  /** Time that the probe made the client wait, which does not count against its run. */
  heldMs = 0;
  hasRefusedOldRow = false;
  hasPassedOldRow = false;
  #killer = new AbortController();
  #lastOutput = "";
  #whyStopped: string | undefined;

  constructor(client: Client, faultFor: FaultFor = () => undefined) {
    this.client = client;
    this.traffic = new Traffic(client.deliver, faultFor);
    this.intent = client.intents.next();
    client.gateway.handler = (request, caller) => this.#handle(request, caller);
  }

  /** How long to wait for the client to give up by itself. */
  get timeToGiveUp(): Limits {
    const { patience } = this.client;
    return { ...patience, timeoutMs: Math.round(patience.timeoutMs * SHARE_TO_GIVE_UP) };
  }

  /** Whether to wait for an effect. None can come from a write that never reached the endpoint. */
  isEffectDue(isClaimed: boolean): boolean {
    const { traffic, client } = this;
    if (isClaimed) return traffic.delivered.length >= client.usual.writes;
    return traffic.successes >= Math.max(1, client.usual.successes);
  }

  allHoldIntent(writes: readonly Request[]): boolean {
    return writes.every((write) => intentsIn(write).includes(this.intent));
  }

  /** Ends a run that is right to go on waiting. `note` says what was therefore not seen. */
  stop(note: string): void {
    this.#whyStopped = note;
    this.kill();
  }

  /** Kills the run that started last. */
  kill(): void {
    this.traffic.isClientDead = true;
    this.#killer.abort();
  }

  async runOnce(who = "The client"): Promise<Claim> {
    const ending = await this.#execute();
    if (!ending) {
      this.tell(`${who} was still running after ${seconds(this.client.limits)}.`);
      return "never ended";
    }
    if (this.#whyStopped && !ending.isSuccess) {
      this.note = this.#whyStopped;
      this.tell("The probe stopped the client.");
      return "stopped";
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

  /** A write for an earlier intent gets no fault, and is kept from moving the count. */
  async #handle(request: Request, caller: Caller): Promise<Reply> {
    const { intents, ownReply, deliver } = this.client;
    const earlier = isWrite(request) && intents.earlierOne(request, this.intent);
    if (!earlier) return this.traffic.handle(request, caller);
    if (intents.applied.has(earlier)) {
      this.tell(`${request.method} for an earlier intent that had its effect. It was passed on.`);
      this.hasPassedOldRow = true;
      return deliver(request).answer;
    }
    this.tell(`${request.method} for an earlier intent, which is not counted.`);
    this.hasRefusedOldRow ||= !ownReply;
    return ownReply ?? notNow;
  }

  /** Undefined if it had to be stopped. */
  async #execute(): Promise<Ending | undefined> {
    const { program, gateway, limits } = this.client;
    const database = this.client.database?.relay.url;
    const killer = new AbortController();
    this.#killer = killer;
    const signal = AbortSignal.any([killer.signal, limits.signal]);
    const [url, intent] = [gateway.url, this.intent];
    const running =
      typeof program === "string"
        ? runCommand(program, { LOST_REPLY_URL: url, LOST_REPLY_INTENT: intent }, signal, database)
        : runFunction(() => program({ url, intent, database, signal }));
    this.running = running;
    const isInTime =
      (await endsWithin(running, limits)) ||
      (await endsWithin(running, { ...limits, timeoutMs: this.heldMs }));
    if (!isInTime) killer.abort();
    demand(await endsWithin(running, limits), "The client went on after its signal had aborted.");
    const ending = await running;
    this.#lastOutput = ending.output;
    this.traffic.isClientDead = false;
    if (!isInTime) return undefined;
    return killer.signal.aborted ? { ...ending, isSuccess: false, how: "was killed" } : ending;
  }
}
