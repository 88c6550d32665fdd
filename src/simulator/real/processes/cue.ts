/** One half of a handshake: one party waits until another gives the cue. */
export interface Cue<T> {
  readonly given: Promise<T>;
  give(value: T): void;
}

// Promise.withResolvers needs Node 22.
export function cue<T = void>(): Cue<T> {
  let give: (value: T) => void = () => {};
  const given = new Promise<T>((resolve) => {
    give = resolve;
  });
  return { given, give };
}
