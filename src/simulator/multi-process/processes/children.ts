import { deferred } from "../../../common/deferred.ts";
import { host } from "../../../common/host.ts";
import { type RemoteChild, startRemoteChild } from "./remote-child.ts";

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
