// The parent's end of the channel to one child process.
import { basename } from "node:path";
import { type BirpcReturn, createBirpc } from "birpc";
import { UsageError } from "../../../common/errors.ts";
import { host } from "../../../common/host.ts";
import { noCertificates, startChild } from "../../../common/processes/child.ts";
import { adviceAfterAbort } from "../../../common/sqlite.ts";
import type { Failure } from "./parent.ts";

export interface RemoteChild<Remote extends object> {
  /** The child's functions. A call that its death cuts short never settles. */
  readonly remote: BirpcReturn<Remote, object>;
  /** Sends SIGKILL, waits for the last message, and gives the signal that the system reports. */
  kill(): Promise<string | undefined>;
}

/** `fail` hears of every error on either side, and of any end that `kill` did not bring about. */
export function startRemoteChild<Remote extends object>(
  program: string,
  functions: object,
  fail: (error: Error) => void,
): RemoteChild<Remote> {
  // It has no arguments. All travels over the channel, where nobody can read a password.
  const child = startChild(process.execPath, [program], {
    // Only a PostgreSQL server can ask it for TLS.
    env: { ...process.env, ...(host().postgresUrl === undefined && noCertificates) },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let isKilled = false;
  void child.ended.then(({ code, signal, stderr }) => {
    const how = signal ? `by ${signal}` : `with exit code ${code}`;
    const name = basename(program, ".cjs");
    const cause = adviceAfterAbort(stderr) ?? stderr;
    if (!isKilled) fail(new Error(`The ${name} ended ${how}.\n${cause}`.trim()));
  });
  const remote = createBirpc<Remote, object>(functions, {
    // Sending fails only when the child is gone, which `ended` reports.
    post: (message) => child.process.send?.(message, () => {}),
    on: (listener) =>
      child.process.on("message", (message: Failure | object) => {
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
    async kill() {
      isKilled = true;
      return (await child.kill()).signal ?? undefined;
    },
  };
}
