import {
  applyEffect,
  defineTable,
  type Handler,
  type Protocol,
  type Request,
  transaction,
} from "lost-reply/simulator";
import { intentOf, sender } from "./messages.ts";

const holds = defineTable(
  "holds",
  { key: "text", state: "text" },
  { key: ["key"] },
);

// #region holdPart
function* holdPart(request: Request): Handler {
  return yield* transaction("reserve", function* () {
    const hold = { key: request.key, state: "reserved" };
    if (!(yield* holds.insert(hold))) return { status: "deduplicated" };
    return { status: "applied", result: yield* applyEffect(request) };
  });
}
// #endregion

// #region cancelIfThere
function* cancelIfThere({ parameters }: Request): Handler {
  const key = String(parameters.reservation);
  yield* transaction("cancel", () =>
    holds.update({ key }, { state: "cancelled" }),
  );
  return { status: "applied" };
}
// #endregion

// #region cancelWithMarker
function* cancelWithMarker({ parameters }: Request): Handler {
  const key = String(parameters.reservation);
  yield* transaction("cancel", () =>
    holds.put({ key, state: "cancelled" }),
  );
  return { status: "applied" };
}
// #endregion

function cancelledBy(name: string, cancel: typeof holdPart): Protocol {
  const undo = intentOf("undo", { reservation: "order" });
  return {
    name,
    intents: [
      intentOf("order", { part: "bearing" }),
      { ...undo, kind: "cancel", after: "order" },
    ],
    sender,
    receiver: {
      tables: [holds],
      reserve: holdPart,
      handlers: { cancel },
    },
    properties: {
      // A cancel reserves nothing, and nor does a reserve that it beat.
      without: ["lost"],
      always: {
        "a cancelled part is free": ({ orchestrator, warehouse }) =>
          !orchestrator.messages?.some(
            (row) => row.kind === "cancel" && row.status === "done",
          ) ||
          !warehouse.holds?.some((row) => row.state === "reserved"),
      },
      sometimes: {
        "the part is reserved": ({ warehouse }) =>
          warehouse.effects?.length === 1,
      },
    },
  };
}

export const cancelBroken = cancelledBy("queue-cancel", cancelIfThere);
export const cancelRepaired = cancelledBy(
  "queue-cancel-repaired",
  cancelWithMarker,
);
