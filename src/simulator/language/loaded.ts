// What the explorer needs to know about `loadProtocol`, which it cannot import: that needs Node.
import type { Protocol } from "./protocol.ts";
import { handlersOf } from "./rules.ts";

/** The functions that `loadProtocol` has made. Each call of one runs in a new copy of its module. */
export const loadedFunctions: WeakSet<object> = new WeakSet();

function functionsOf({ sender, receiver }: Protocol): object[] {
  const all = [sender.pass, sender.record, sender.on, receiver.on, handlersOf(receiver)];
  return all
    .flatMap((each) => (typeof each === "object" ? Object.values(each) : each))
    .filter((each) => each !== undefined);
}

/** Whether all of a protocol's code starts with empty memory each time. */
export function isLoaded(protocol: Protocol): boolean {
  return functionsOf(protocol).every((each) => loadedFunctions.has(each));
}

/** While a search runs, a loaded protocol notes here that what it does depends on its memory. */
export const memoryWatch: { isOn: boolean; hasSeenUse: boolean } = {
  isOn: false,
  hasSeenUse: false,
};
