import { cannotMeasure } from "../cannot-measure.ts";
import type { Counter } from "../counter.ts";
import type { Answer, Request } from "../http.ts";
import { endsWithin, type Limits, poll, seconds } from "../limits.ts";
import { type ClientFunction, demand } from "../options.ts";
import { numbered } from "../story.ts";
import { type Ending, runCommand, runFunction } from "../subjects/command.ts";
import { type Gateway, type Handler, jsonAnswer } from "./gateway.ts";
import type { Intents } from "./intents.ts";
import { type Fault, Traffic } from "./traffic.ts";
import { isWrite } from "./writes.ts";

const LONGEST_PAUSE_BETWEEN_RUNS_MS = 2000;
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

/** What the client said by the way it ended. "nothing" is a failure or a kill. */
export type Claim = "success" | "nothing" | "never ended";

/** One intent, carried out by a client that is run again when it fails. */
export class Round {
  readonly client: Client;
  readonly traffic: Traffic;
  readonly intent: string;
  hasRefusedOldRow = false;
  hasPassedOldRow = false;
  #killer = new AbortController();
  #lastOutput = "";

  constructor(client: Client, faultFor: (position: number) => Fault | undefined = () => undefined) {
    this.client = client;
    this.traffic = new Traffic(client.deliver, faultFor);
    this.intent = client.intents.next();
    client.gateway.handler = (request) => this.#handle(request);
  }

  /** Kills the run that started last. */
  kill(): void {
    this.traffic.isClientDead = true;
    this.#killer.abort();
  }

  async runOnce(who = "The client"): Promise<Claim> {
    const ending = await this.#execute();
    if (!ending) {
      this.#tell(`${who} was still running after ${seconds(this.client.limits)}.`);
      return "never ended";
    }
    const end = ending.isSuccess
      ? "which claims success"
      : `at N = ${await this.client.counter.soFar()}`;
    this.#tell(`${who} ${ending.how}, ${end}.`);
    return ending.isSuccess ? "success" : "nothing";
  }

  /**
   * Runs the client again while it fails, until the time is up. A few quick runs would not do: the
   * client may refuse to send until its lease or back-off ends, and the duplicate comes only then.
   */
  async supervise(who = "The client"): Promise<Claim> {
    const { counter, limits } = this.client;
    let claim = await this.runOnce(who);
    const isOver = async (): Promise<boolean> => claim !== "nothing" || (await counter.soFar()) > 1;
    if (await isOver()) return claim;
    this.#tell(`${who} was run again with the same intent, and again whenever it failed.`);
    const runAgain = async (): Promise<boolean> => {
      claim = await this.runOnce(who);
      return isOver();
    };
    if (!(await poll(runAgain, limits, LONGEST_PAUSE_BETWEEN_RUNS_MS))) {
      this.#tell(`${who} was still failing after ${seconds(limits)}.`);
    }
    return claim;
  }

  cannotMeasure(why: string): Error {
    return cannotMeasure(`${why}\n${numbered(this.traffic.story)}`, this.#lastOutput);
  }

  /** Many runs in a row may end in the same way. They make one step of the story. */
  #tell(step: string): void {
    if (this.traffic.story.at(-1) !== step) this.traffic.story.push(step);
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
      this.#tell(`${request.method} for an earlier intent that had its effect. It was passed on.`);
      this.hasPassedOldRow = true;
      return deliver(request);
    }
    this.#tell(`${request.method} for an earlier intent, which is not counted.`);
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
