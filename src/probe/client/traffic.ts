import { type Answer, describeAnswer, meaningOf, type Request } from "../http.ts";
import type { Handler } from "./gateway.ts";
import { isKeyedByPath, isWrite, keyOf, routeOf } from "./writes.ts";

/** One write of the client, as a fault gets it. */
export interface Write {
  /** Passes it on to the endpoint. */
  deliver(): Promise<Answer | undefined>;
  /** Adds to its step of the story. */
  tell(words: string): void;
}

/** Gives the answer that the client gets. Without an answer, the connection is cut. */
export type Fault = (write: Write) => Promise<Answer | undefined>;

/** The requests of one round: what was done to them, and what the endpoint answered. */
export class Traffic {
  readonly story: string[] = [];
  readonly writes: Request[] = [];
  /** The writes that reached the endpoint. */
  readonly delivered: Request[] = [];
  readonly writesBeforeEachRead: number[] = [];
  /** The endpoint's answers to writes, whether or not the client got them. */
  readonly answers: (Answer | undefined)[] = [];
  /** While a client is dead, nothing that it still sends may arrive. */
  isClientDead = false;
  readonly #deliver: Handler;
  readonly #faultFor: (position: number) => Fault | undefined;
  readonly #running: Promise<unknown>[] = [];

  /** `faultFor` is asked about each write. The first has position 1. */
  constructor(deliver: Handler, faultFor: (position: number) => Fault | undefined) {
    this.#deliver = deliver;
    this.#faultFor = faultFor;
  }

  readonly handle: Handler = async (request) => {
    if (this.isClientDead) return undefined;
    if (!isWrite(request)) return this.#read(request);
    const fault = this.#faultFor(this.writes.push(request));
    const step = this.story.push(`${request.method} ${this.#describeKey(request)}.`) - 1;
    const tell = (words: string): void => {
      this.story[step] += ` ${words}`;
    };
    const deliver = async (): Promise<Answer | undefined> => {
      this.delivered.push(request);
      const answer = await this.#deliver(request);
      this.answers.push(answer);
      tell(`The endpoint gave ${describeAnswer(answer)}.`);
      return answer;
    };
    const running = fault ? fault({ deliver, tell }) : deliver();
    this.#running.push(running);
    return running;
  };

  /** Resolves when the endpoint has finished with every write so far. */
  allAnswered(): Promise<unknown> {
    return Promise.all(this.#running);
  }

  get successes(): number {
    return this.answers.filter((answer) => meaningOf(answer) === "success").length;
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

  async #read(request: Request): Promise<Answer | undefined> {
    this.writesBeforeEachRead.push(this.writes.length);
    const step = this.story.push(`${request.method}, a read.`) - 1;
    const answer = await this.#deliver(request);
    this.story[step] += ` The endpoint gave ${describeAnswer(answer)}.`;
    return answer;
  }

  /** By a number, because a key may be made from a secret and differs in every run. */
  #describeKey(request: Request): string {
    const key = keyOf(request);
    if (!key) return "with no Idempotency-Key";
    const keys = [...new Set(this.writes.map(keyOf).filter(Boolean))];
    return `${isKeyedByPath(request) ? "to path" : "with key"} ${keys.indexOf(key) + 1}`;
  }
}
