// The parent's end of the channel to one child process.
import { type ChildProcess, fork } from "node:child_process";
import { type BirpcReturn, createBirpc } from "birpc";
import { UsageError } from "../../../common/usage-error.ts";
import type { Failure } from "./parent.ts";
import type { Program } from "./program.ts";

const MAX_STDERR_CHARACTERS = 2000;

export interface Child<Remote extends object> {
  /** The child's functions. A call that its death cuts short never settles. */
  readonly remote: BirpcReturn<Remote, object>;
  readonly process: ChildProcess;
  /** Sends SIGKILL, waits for the last message, and gives the signal that the system reports. */
  kill(): Promise<string | undefined>;
}

/** `fail` hears of every error on either side, and of any end that `kill` did not bring about. */
export function startChild<Remote extends object>(
  program: Program,
  functions: object,
  fail: (error: Error) => void,
  { detached = false } = {},
): Child<Remote> {
  // The name is for `ps`. All else travels over the channel, where nobody can read a password.
  const child = fork(new URL("./boot.cjs", import.meta.url), [program.name], {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", detached ? "ignore" : "pipe", "ipc"],
    detached,
  });
  let stderr = "";
  let isKilled = false;
  child.stderr?.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-MAX_STDERR_CHARACTERS);
  });
  child.on("error", fail);
  const ended = new Promise<string | undefined>((resolve) => {
    child.on("close", (code, signal) => {
      const how = signal ? `by ${signal}` : `with exit code ${code}`;
      if (!isKilled) fail(new Error(`The ${program.name} ended ${how}.\n${stderr}`.trim()));
      resolve(signal ?? undefined);
    });
  });
  // Sending fails only when the child is gone, which `close` reports.
  const post = (message: object): unknown => child.send?.(message, () => {});
  post(program);
  const remote = createBirpc<Remote, object>(functions, {
    post,
    on: (listener) =>
      child.on("message", (message: Failure | object) => {
        if (!("failure" in message)) listener(message);
        else fail(new (message.isUsage ? UsageError : Error)(message.failure));
      }),
    timeout: -1,
    onFunctionError(error) {
      fail(error);
      return true;
    },
  });
  return {
    remote,
    process: child,
    kill() {
      isKilled = true;
      child.kill("SIGKILL");
      return ended;
    },
  };
}
