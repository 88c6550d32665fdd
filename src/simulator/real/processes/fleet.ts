import { host } from "../../../common/host.ts";
import { type Child, startChild } from "./child.ts";
import { cue } from "./cue.ts";
import type { Program } from "./program.ts";

export interface Fleet {
  start<Remote extends object>(program: Program, functions: object): Child<Remote>;
}

/**
 * Owns the processes that `use` starts: all are dead when this settles. When one fails, `use` is
 * abandoned where it waits, so anything else that needs closing must be opened outside it.
 */
export async function withFleet<T>(use: (fleet: Fleet) => Promise<T>): Promise<T> {
  const children = new Set<Child<object>>();
  const failure = cue<Error>();
  let isOver = false;
  const end = async (): Promise<void> => {
    isOver = true;
    await Promise.all([...children].map((child) => child.kill()));
  };
  host().onFinish(end);
  const fleet: Fleet = {
    start<Remote extends object>(program: Program, functions: object) {
      if (isOver) throw new Error("The run has been stopped.");
      const child = startChild<Remote>(program, functions, failure.give);
      children.add(child);
      child.process.on("close", () => children.delete(child));
      return child;
    },
  };
  try {
    return await Promise.race([use(fleet), failure.given.then((error) => Promise.reject(error))]);
  } finally {
    await end();
  }
}
