import nodeConsole, { Console } from "node:console";
import { format } from "node:util";
import type { Recorder } from "./recorder.ts";

/** Sends what a chapter prints to the recorder, and makes a failed `console.assert` a failure. */
export function captureConsole(recorder: Recorder): void {
  // The usual console ignores errors in writing, but the recorder must throw to stop endless
  // output.
  globalThis.console = new Console({
    stdout: captureStream("stdout", recorder),
    stderr: captureStream("stderr", recorder),
    ignoreErrors: false,
    colorMode: false,
  });
  for (const each of [console, nodeConsole]) {
    each.assert = (condition?: unknown, ...words: unknown[]): void => {
      if (!condition) recorder.abort(`This console.assert() failed. ${format(...words)}`);
    };
  }
}

/** Returns what the console writes to. The real stream is slow to make, so it waits until it is used. */
function captureStream(name: "stdout" | "stderr", recorder: Recorder): NodeJS.WritableStream {
  function write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
    recorder.print(Buffer.from(chunk));
    const done = rest.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  }
  const make = Object.getOwnPropertyDescriptor(process, name)?.get;
  let stream: NodeJS.WriteStream | undefined;
  Object.defineProperty(process, name, {
    get: () => (stream ??= Object.assign(make?.call(process), { write })),
  });
  return { write: (text: string) => (stream ?? { write }).write(text) } as NodeJS.WritableStream;
}
