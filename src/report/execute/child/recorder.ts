import { appendFileSync, openSync } from "node:fs";
import { inspect, stripVTControlCharacters } from "node:util";
import { missingBindingsAdvice } from "../../../common/sqlite.ts";
import { bytesPerMb, maxCellOutputMb } from "../../../notebook/limits.ts";
import type { Output } from "../../../notebook/outputs.ts";
import type { Job, RunEvent } from "../events.ts";
import { hidePassword } from "../hide-password.ts";
import { withoutTerminalNoise } from "./printed-text.ts";

/** Writes what a chapter does to its events file. */
export class Recorder {
  failed: boolean = false;
  /** Set after the last snippet. Output that comes later has no place in the page. */
  closed: boolean = false;
  /** Set once nothing is pending. What libraries print as the process ends is not the chapter's. */
  silenced: boolean = false;
  readonly #job: Job;
  readonly #events: number;
  #printed: Buffer[] = [];
  #snippetBytes: number = 0;

  constructor(job: Job) {
    this.#job = job;
    this.#events = openSync(job.eventsPath, "a");
  }

  send(event: RunEvent): number {
    const line = `${JSON.stringify(event)}\n`;
    appendFileSync(this.#events, line);
    return Buffer.byteLength(line);
  }

  enter(index: number): void {
    this.flush();
    this.#snippetBytes = 0;
    this.send({ type: "snippet", index });
  }

  emit(output: Output): void {
    this.flush();
    // An inline value needs no stack to find its line, and taking one is slow in a long chapter.
    const stack = output.kind === "value" ? undefined : new Error().stack;
    this.#count(this.send({ type: "output", output, stack }));
  }

  print(bytes: Buffer): void {
    if (this.failed || this.silenced) return;
    this.#count(bytes.length);
    this.#printed.push(bytes);
  }

  flush(): void {
    if (this.#printed.length === 0) return;
    const text = withoutTerminalNoise(Buffer.concat(this.#printed.splice(0)).toString());
    this.send({ type: "output", output: { kind: "output", text: text.replace(/\n$/, "") } });
  }

  /** Records the first failure. Whatever follows is its consequence. */
  fail(error: unknown): void {
    if (this.failed) return;
    this.failed = true;
    const message = hidePassword(describe(error), this.#job.postgresUrl);
    const frames = error instanceof Error ? String(error.stack).match(/^\s+at .*/gm) : [];
    this.send({ type: "failed", message, stack: frames?.join("\n") ?? "" });
  }

  /** Fails in a way that a `catch` in the chapter cannot undo. */
  abort(message: string): never {
    const error = new Error(message);
    this.fail(error);
    throw error;
  }

  #count(bytes: number): void {
    if (this.closed)
      this.abort("This output came after the chapter had ended. Is an await missing?");
    this.#snippetBytes += bytes;
    if (this.#snippetBytes > maxCellOutputMb * bytesPerMb) {
      this.abort(`This cell's output is larger than the limit of ${maxCellOutputMb} MB.`);
    }
  }
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return `Thrown: ${inspect(error)}`;
  const advice = missingBindingsAdvice(error);
  if (advice) return advice;
  const name = /^(Usage)?Error$/.test(error.name) && error.message ? "" : `${error.name}: `;
  const cause = error.cause instanceof Error ? `\n  Caused by: ${error.cause.message}` : "";
  return stripVTControlCharacters(name + error.message.trimEnd() + cause);
}
