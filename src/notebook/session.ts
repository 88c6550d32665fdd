import type { Output } from "./outputs.ts";

/** What the process that runs a chapter offers to the notebook's functions. */
interface Session {
  chaptersDir: string;
  emit(output: Output): void;
  /** Names a file that the results depend on, with the hash of what was read. */
  track(path: string, hash: string): void;
  /** Whether the running cell has `throws="is false"`, so that a false claim must throw. */
  expectsFalseClaim(): boolean;
  /** Remembers a claim that threw, so that a `catch` around it cannot hide it. */
  refute(error: unknown): void;
}

/** Whether a cell's `throws` text is part of a false claim's message. */
export function namesFalseClaim(throws: string = ""): boolean {
  return /\bis false/.test(throws);
}

// A global, because the runner and the chapter are bundled apart.
const slot: unique symbol = Symbol.for("lost-reply.session");
const shared = globalThis as { [slot]?: Session };

export function session(): Session {
  const current = shared[slot];
  if (!current)
    throw new Error('"lost-reply/notebook" works only in a chapter that is being built.');
  return current;
}

export function setSession(next: Session): void {
  shared[slot] = next;
}
