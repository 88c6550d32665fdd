import {
  applyOnce,
  call,
  type Handler,
  isFinal,
  type Pass,
  type Protocol,
  type Request,
  receipts,
  transaction,
} from "lost-reply/simulator";
import {
  findPending,
  intentOf,
  mark,
  requestFor,
  sender,
} from "./messages.ts";

// #region refuseEmptyOrders
function* refuseEmptyOrders(request: Request): Handler {
  if (request.parameters.quantity === 0) return { status: "refused" };
  return yield* transaction("reserve", () => applyOnce(request));
}
// #endregion

// #region stopAtFailure
function* stopAtFailure(): Pass {
  for (const row of yield* findPending()) {
    const reply = yield* call(requestFor(row));
    if (!isFinal(reply)) return "try again";
    yield* mark(row, "done");
  }
  return "finished";
}
// #endregion

// #region parkRefusals
function* parkRefusals(): Pass {
  for (const row of yield* findPending()) {
    const reply = yield* call(requestFor(row));
    if (reply.status === "refused") yield* mark(row, "parked");
    else if (isFinal(reply)) yield* mark(row, "done");
    else return "try again";
  }
  return "finished";
}
// #endregion

export const poisonBroken: Protocol = {
  name: "queue-poison",
  intents: [
    intentOf("bad", { quantity: 0 }),
    { ...intentOf("good", { quantity: 1 }), after: "bad" },
  ],
  sender: { ...sender, pass: stopAtFailure },
  receiver: { tables: [receipts], reserve: refuseEmptyOrders },
  properties: {
    // The bad row can never be done, so we say how each should end.
    without: ["unresolved"],
    atRest: {
      "bad is parked, and good is done": ({ orchestrator }) =>
        orchestrator.messages?.map((row) => row.status).join() ===
        "parked,done",
    },
  },
};

export const poisonRepaired: Protocol = {
  ...poisonBroken,
  name: "queue-poison-repaired",
  sender: { ...sender, pass: parkRefusals },
};
