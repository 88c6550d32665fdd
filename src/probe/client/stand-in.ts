import { type Counter, exactCounter } from "../counter.ts";
import { type Handler, isWrite, jsonAnswer, keyOf } from "./gateway.ts";

/** The endpoint for a client that brings none. It applies each write once for each key. */
export function standIn(): { deliver: Handler; counter: Counter } {
  const applied = new Set<string | symbol>();
  return {
    async deliver(request) {
      if (isWrite(request)) applied.add(keyOf(request) ?? Symbol("no key"));
      return jsonAnswer(200, {});
    },
    counter: exactCounter(() => applied.size),
  };
}
