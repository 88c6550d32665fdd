import { type Child, startChild } from "./child.ts";
import { cue } from "./cue.ts";
import type { JanitorProcess, Leftovers } from "./janitor-process.ts";
import { programOf } from "./program.ts";

const watched = new Set<Leftovers>();
let janitor: Promise<Child<JanitorProcess>> | undefined;

/**
 * What `use` passes to `watch` is removed if this process dies before `use` has settled, even by
 * SIGKILL. In every other case, removing it is up to `use`.
 */
export async function withJanitor<T>(
  use: (watch: (leftovers: Leftovers) => void) => Promise<T>,
): Promise<T> {
  janitor ??= startJanitor();
  const { remote } = await janitor;
  const own: Leftovers[] = [];
  try {
    return await use((leftovers) => {
      own.push(leftovers);
      void remote.watch.asEvent([...watched.add(leftovers)]);
    });
  } finally {
    for (const leftovers of own) watched.delete(leftovers);
    void remote.watch.asEvent([...watched]);
  }
}

async function startJanitor(): Promise<Child<JanitorProcess>> {
  const program = await programOf(new URL("./janitor-process.ts", import.meta.url));
  const failure = cue<Error>();
  // In a process group of its own, so that killing ours spares it.
  const child = startChild<JanitorProcess>(program, {}, failure.give, { detached: true });
  await Promise.race([
    child.remote.watch([]),
    failure.given.then((error) => Promise.reject(error)),
  ]);
  child.process.unref();
  child.process.channel?.unref();
  return child;
}
