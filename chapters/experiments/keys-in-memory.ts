import {
  applyEffect,
  type Handler,
  outboxSender,
  type Protocol,
  type Request,
  transaction,
} from "lost-reply/simulator";

// #region keysInMemory
const seen = new Set<string>();

function* reserve(request: Request): Handler {
  if (seen.has(request.key)) return { status: "deduplicated" };
  seen.add(request.key);
  yield* transaction("reserve", () => applyEffect(request));
  return { status: "applied" };
}

export const keysInMemory: Protocol = {
  name: "keys-in-memory",
  sender: outboxSender,
  receiver: { tables: [], reserve },
};
// #endregion
