/** A promise that is resolved from outside, so that one party can wait for another. */
export interface Deferred<T> {
  readonly promise: Promise<T>;
  resolve(value: T): void;
}

// Promise.withResolvers needs Node 22.
export function deferred<T = void>(): Deferred<T> {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
