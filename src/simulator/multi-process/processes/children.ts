// Starts the simulator's child processes, talks to them, and ends them. parent.ts is the other end.
import { basename } from "node:path";
import { type BirpcReturn, createBirpc } from "birpc";
import deferred from "p-defer";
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

export interface Children {
  start<Remote extends object>(program: string, functions: object): RemoteChild<Remote>;
}

/**
 * Owns the processes that `use` starts: all are dead when this settles. When one fails, `use` is
 * abandoned where it waits, so anything else that needs closing must be opened outside it.
 */
export async function withChildren<T>(use: (children: Children) => Promise<T>): Promise<T> {
  const started = new Set<RemoteChild<object>>();
  const failure = deferred<Error>();
  let isOver = false;
  const end = async (): Promise<void> => {
    isOver = true;
    await Promise.all([...started].map((child) => child.kill()));
  };
  host().onFinish(end);
  const children: Children = {
    start<Remote extends object>(program: string, functions: object) {
      if (isOver) throw new Error("The run has been stopped.");
      const child = startRemoteChild<Remote>(program, functions, failure.resolve);
      started.add(child);
      return child;
    },
  };
  try {
    return await Promise.race([
      use(children),
      failure.promise.then((error) => Promise.reject(error)),
    ]);
  } finally {
    await end();
  }
}

/** `fail` hears of every error on either side, and of any end that `kill` did not bring about. */
function startRemoteChild<Remote extends object>(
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
