import { messageOf } from "../../../../common/errors.ts";
import type { Output } from "../../../../notebook/outputs.ts";
import { type LiveCell, lineInCell, linesOf, type Outcome, workerScript } from "../program.ts";

/** The build writes the text of runtime.ts here. */
declare const liveRuntime: string;

export interface Result {
  outputs: Output[];
  error?: { message: string; line?: number };
}

/** The worker inherits the page's security policy, which allows no request of any kind. */
export async function runInWorker(
  code: string,
  cell: LiveCell,
  signal: AbortSignal,
): Promise<Result> {
  function failure(message: string, lines: number[] = []): Result["error"] {
    return { message, line: lineInCell(lines, code, cell) };
  }
  let url = "";
  let worker: Worker | undefined;
  try {
    url = URL.createObjectURL(new Blob([workerScript(code, cell, liveRuntime)]));
    const started = new Worker(url);
    worker = started;
    const message = await new Promise<string>((resolve, reject) => {
      started.onmessage = ({ data }) => resolve(data);
      started.onerror = (event) => {
        event.preventDefault();
        // Not every browser says why it cannot read a script.
        reject({
          message: event.message ?? "This code has a syntax error. Is a name declared twice?",
          loc: { line: event.lineno },
        });
      };
      signal.onabort = reject;
      signal.throwIfAborted();
    });
    const { outputs, error }: Outcome = JSON.parse(message);
    return { outputs, error: error && failure(error.message, linesOf(error.stack)) };
  } catch (error) {
    if (signal.aborted) return { outputs: [], error: failure("You stopped this run.") };
    // A syntax error, from Sucrase or the browser. Its own line number counts the imports too.
    const { message = messageOf(error), loc } = Object(error);
    return { outputs: [], error: failure(message.replace(/ \(\d+:\d+\)$/, ""), [loc?.line]) };
  } finally {
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
}
