import { messageOf } from "../../../common/errors.ts";
import { looksFailed } from "../../../notebook/values/failed.ts";
import { withoutTerminalNoise } from "./printed-text.ts";
import type { Recorder } from "./recorder.ts";

/** What a compiled chapter calls around its cells and inline values. */
export class SnippetHooks {
  /** What the running cell must throw. */
  throws?: string;
  #failedClaim?: unknown;
  readonly #reached: Set<string> = new Set();

  constructor(private readonly recorder: Recorder) {}

  enter(index: number, throws?: string): void {
    this.leave();
    this.throws = throws;
    this.recorder.enter(index);
  }

  leave(): void {
    if (this.#failedClaim) throw this.#failedClaim;
    if (process.exitCode) {
      const cause = "as a failed test of node:test does";
      throw errorOfSnippet(`The chapter set process.exitCode to ${process.exitCode}, ${cause}.`);
    }
    this.recorder.flush();
  }

  refute(error: unknown): void {
    this.#failedClaim ??= error;
  }

  /** Notes that the chapter got to a mark of `markClaims`, and passes the marked value on. */
  reach<T>(mark: string, value?: T): T | undefined {
    if (!this.#reached.has(mark)) this.recorder.send({ type: "reached", mark });
    this.#reached.add(mark);
    return value;
  }

  value(value: unknown): void {
    const problem = unprintable(value);
    if (problem) throw new Error(`This inline value is ${problem}`);
    this.recorder.emit({ kind: "value", text: String(value) });
  }

  caught(error: unknown): void {
    if (this.recorder.failed) throw error;
    const message = messageOf(error);
    if (!message.includes(String(this.throws))) {
      const wrong = new Error(`This cell must throw "${this.throws}", but it threw: ${message}`);
      throw Object.assign(wrong, error instanceof Error ? { stack: error.stack } : {});
    }
    if (error === this.#failedClaim) this.#failedClaim = undefined;
    const text = error instanceof Error ? `${error.name}: ${message}` : message;
    this.recorder.emit({ kind: "thrown", text: withoutTerminalNoise(text) });
  }

  threwNothing(): void {
    this.recorder.abort(`This cell must throw "${this.throws}", but it threw nothing.`);
  }
}

/** An error with no stack, which is reported at the snippet that is running. */
export function errorOfSnippet(message: string): Error {
  return Object.assign(new Error(message), { stack: "" });
}

function unprintable(value: unknown): string | undefined {
  if (value === undefined || value === null || Number.isNaN(value)) return `${value}.`;
  if (value instanceof Promise) return "a promise. Is an await missing?";
  if (Array.isArray(value)) return 'an array. Make it text, as with .join(", ").';
  if (typeof value === "object") return "an object. Show one of its properties, or make it text.";
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}.`;
  return looksFailed(value) ? `"${value}", which a failed calculation gives.` : undefined;
}
