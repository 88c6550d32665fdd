import nodeConsole, { Console } from "node:console";
import { syncBuiltinESMExports } from "node:module";
import { format } from "node:util";
import type { Recorder } from "./recorder.ts";

/** Sends what a chapter prints to the recorder, and makes a failed `console.assert` a failure. */
export function captureConsole(recorder: Recorder): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      recorder.print(Buffer.from(chunk));
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }
  // The usual console swallows the error by which the recorder ends endless output.
  globalThis.console = new Console({
    stdout: process.stdout,
    stderr: process.stderr,
    ignoreErrors: false,
    colorMode: false,
  });
  for (const each of [console, nodeConsole]) {
    each.assert = (condition?: unknown, ...words: unknown[]): void => {
      if (!condition) recorder.abort(`This console.assert() failed. ${format(...words)}`);
    };
  }
  syncBuiltinESMExports();
}
