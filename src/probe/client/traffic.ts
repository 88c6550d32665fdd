import { type Answer, describeAnswer, isSuccess, type OnPart } from "../answer.ts";
import type { Exchange, Request } from "../http.ts";
import type { Caller, Handler, Reply } from "./gateway.ts";
import { isHandshake, isKeyedByPath, isWrite, keyOf, nameOf, routeOf } from "./writes.ts";

/** Sends a request to the endpoint. */
export type Deliver = (request: Request, onPart?: OnPart) => Pick<Exchange, "answer" | "hangUp">;

/** One write of the client, as a fault gets it. */
export interface Write {
  readonly request: Request;
  readonly caller: Caller;
  /** Passes it on to the endpoint, and keeps the answer from the client. */
  deliver(): Promise<Answer | undefined>;
  /** Passes it on, and lets the client have the answer as it comes. */
  passThrough(): Promise<Answer | undefined>;
  /** Adds to its step of the story. */
  tell(words: string): void;
}

export type Fault = (write: Write) => Promise<Reply>;
/** Is asked about each write. The first has position 1. */
export type FaultFor = (position: number) => Fault | undefined;

/** The requests of one round: what was done to them, and what the endpoint answered. */
export class Traffic {
  readonly story: string[] = [];
  readonly writes: Request[] = [];
  /** The writes that reached the endpoint. */
  readonly delivered: Request[] = [];
  readonly writesBeforeEachRead: number[] = [];
  /** The endpoint's answers to writes, whether or not the client got them. Redirects are left out. */
  readonly answers: (Answer | undefined)[] = [];
  /** While a client is dead, nothing that it still sends may arrive. */
  isClientDead = false;
  readonly #deliver: Deliver;
  readonly #faultFor: FaultFor;
  readonly #running: Promise<unknown>[] = [];

  constructor(deliver: Deliver, faultFor: FaultFor) {
    this.#deliver = deliver;
    this.#faultFor = faultFor;
  }

  readonly handle: Handler = async (request, caller) => {
    if (this.isClientDead) return undefined;
    if (!isWrite(request)) return this.#read(request, caller);
    const fault = this.#faultFor(this.writes.push(request));
    const tell = this.#addStep(`${nameOf(request)} ${this.#describeKey(request)}.`);
    const deliver = async (isOpen: boolean): Promise<Answer | undefined> => {
      this.delivered.push(request);
      const onPart: OnPart = (head, bytes, hasAsked) =>
        caller.pass(head, bytes, isOpen || hasAsked);
      const answer = await this.#deliver(request, onPart).answer;
      if (![307, 308].includes(answer?.status ?? 0)) this.answers.push(answer);
      tell(`The endpoint gave ${describeAnswer(answer)}.`);
      return answer;
    };
    const write = {
      request,
      caller,
      tell,
      deliver: () => deliver(false),
      passThrough: () => deliver(true),
    };
    const running = fault ? fault(write) : write.passThrough();
    this.#running.push(running);
    return running;
  };

  /** Resolves when the endpoint has finished with every write so far. */
  allAnswered(): Promise<unknown> {
    return Promise.all(this.#running);
  }

  get successes(): number {
    return this.answers.filter(isSuccess).length;
  }

  /** The write at `position`, and the later ones that may be retries of it. */
  attemptsAt(position: number): Request[] {
    const [first, ...later] = this.writes.slice(position - 1);
    if (!first) return [];
    // Where the path is the key, a retry with a changed key has another path.
    const placeOf = (write: Request): string =>
      isKeyedByPath(write) ? write.method : routeOf(write);
    return [first, ...later.filter((write) => placeOf(write) === placeOf(first))];
  }

  async #read(request: Request, caller: Caller): Promise<Answer | undefined> {
    const onPart: OnPart = (head, bytes) => caller.pass(head, bytes, true);
    const { answer, hangUp } = this.#deliver(request, onPart);
    // A stream of notifications has no end of its own.
    void caller.gone.then(hangUp);
    if (isHandshake(request)) return answer;
    this.writesBeforeEachRead.push(this.writes.length);
    const tell = this.#addStep(`${request.method}, a read.`);
    tell(`The endpoint gave ${describeAnswer(await answer)}.`);
    return answer;
  }

  /** Gives the function that adds to the step. */
  #addStep(words: string): Write["tell"] {
    const step = this.story.push(words) - 1;
    return (more) => {
      this.story[step] += ` ${more}`;
    };
  }

  /** By a number, because a key may be made from a secret and differs in every run. */
  #describeKey(request: Request): string {
    const key = keyOf(request);
    if (!key) return "with no Idempotency-Key";
    const keys = [...new Set(this.writes.map(keyOf).filter(Boolean))];
    return `${isKeyedByPath(request) ? "to path" : "with key"} ${keys.indexOf(key) + 1}`;
  }
}
