import { type Answer, describeAnswer, meaningOf, type Request } from "../http.ts";
import { type Handler, isWrite, keyOf } from "./gateway.ts";

/** One write of the client, as a fault gets it. */
export interface Write {
  /** Passes it on to the endpoint. */
  deliver(): Promise<Answer | undefined>;
  /** Adds to its step of the story. */
  tell(words: string): void;
}

/** Gives what the client is to hear. Without an answer, the connection is cut. */
export type Fault = (write: Write) => Promise<Answer | undefined>;

/** The requests of one round: what was done to them, and what the endpoint made of them. */
export class Traffic {
  readonly story: string[] = [];
  readonly writes: Request[] = [];
  /** The endpoint's answers to writes, whether or not the client heard them. */
  readonly answers: (Answer | undefined)[] = [];
  /** While a client is dead, nothing that it still sends may arrive. */
  isCut = false;
  readonly #deliver: Handler;
  readonly #faultFor: (position: number) => Fault | undefined;
  readonly #running: Promise<unknown>[] = [];

  /** `faultFor` is asked about each write. The first has position 1. */
  constructor(deliver: Handler, faultFor: (position: number) => Fault | undefined) {
    this.#deliver = deliver;
    this.#faultFor = faultFor;
  }

  readonly handle: Handler = async (request) => {
    if (this.isCut) return undefined;
    if (!isWrite(request)) return this.#deliver(request);
    const fault = this.#faultFor(this.writes.push(request));
    const step = this.story.push(`${request.method} with ${this.#nameOfKey(request)}.`) - 1;
    const tell = (words: string): void => {
      this.story[step] += ` ${words}`;
    };
    const deliver = async (): Promise<Answer | undefined> => {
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
  drained(): Promise<unknown> {
    return Promise.all(this.#running);
  }

  get successes(): number {
    return this.answers.filter((answer) => meaningOf(answer) === "success").length;
  }

  /** The keys of the writes that went where the one at `position` did. */
  keysLike(position: number): (string | undefined)[] {
    const path = this.writes[position - 1]?.url.pathname;
    return this.writes.filter(({ url }) => url.pathname === path).map(keyOf);
  }

  /** A number, because a key may be made from a secret and differs in every run. */
  #nameOfKey(request: Request): string {
    const key = keyOf(request);
    const keys = [...new Set(this.writes.map(keyOf).filter(Boolean))];
    return key ? `key ${keys.indexOf(key) + 1}` : "no Idempotency-Key";
  }
}
