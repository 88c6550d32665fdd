import { host } from "../../../common/host.ts";
import { type RemoteChild, startRemoteChild } from "./child.ts";
import { cue } from "./cue.ts";

export interface Fleet {
  start<Remote extends object>(program: string, functions: object): RemoteChild<Remote>;
}

/**
 * Owns the processes that `use` starts: all are dead when this settles. When one fails, `use` is
 * abandoned where it waits, so anything else that needs closing must be opened outside it.
 */
export async function withFleet<T>(use: (fleet: Fleet) => Promise<T>): Promise<T> {
  const children = new Set<RemoteChild<object>>();
  const failure = cue<Error>();
  let isOver = false;
  const end = async (): Promise<void> => {
    isOver = true;
    await Promise.all([...children].map((child) => child.kill()));
  };
  host().onFinish(end);
  const fleet: Fleet = {
    start<Remote extends object>(program: string, functions: object) {
      if (isOver) throw new Error("The run has been stopped.");
      const child = startRemoteChild<Remote>(program, functions, failure.give);
      children.add(child);
      return child;
    },
  };
  try {
    return await Promise.race([use(fleet), failure.given.then((error) => Promise.reject(error))]);
  } finally {
    await end();
  }
}
