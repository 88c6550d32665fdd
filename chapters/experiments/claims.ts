import {
  applyEffect,
  defineTable,
  type Handler,
  idOf,
  now,
  outboxSender,
  type Protocol,
  type Receiver,
  type Request,
  transaction,
} from "lost-reply/simulator";

const claims = defineTable(
  "claims",
  { tenant: "text", key: "text", status: "text", since: "integer" },
  { key: ["tenant", "key"] },
);

function claimingReceiver(lifetime = 0, checksRow = false): Receiver {
  // #region claimThenWork
  function* claimThenWork(request: Request): Handler {
    const id = idOf(request);
    const since = yield* now();
    const status = "in progress";
    const earlier = yield* transaction("claim key", function* () {
      if (lifetime) {
        const tooOld = { below: since - lifetime };
        yield* claims.delete({ status, since: tooOld });
      }
      const isNew = yield* claims.insert({ ...id, status, since });
      return isNew ? undefined : yield* claims.get(id);
    });
    if (earlier?.status === status) return { status };
    if (earlier) return { status: "deduplicated" };
    return yield* transaction("effect", function* () {
      const open = { ...id, status };
      const isOpen = yield* claims.update(open, {
        status: "completed",
      });
      if (checksRow && !isOpen) return { status };
      return { status: "applied", result: yield* applyEffect(request) };
    });
  }
  // #endregion
  return { tables: [claims], reserve: claimThenWork };
}

export const claimForever: Protocol = {
  name: "claim-forever",
  sender: outboxSender,
  receiver: claimingReceiver(),
};

export function claimFor(lifetime: number, delay: number): Protocol {
  return {
    name: `claim-${lifetime}s-retry-${delay}s`,
    sender: { ...outboxSender, retryDelaySeconds: delay },
    receiver: claimingReceiver(lifetime),
  };
}

/** The same, but it applies the effect only if its update changed a row. */
export function checkedClaimFor(
  lifetime: number,
  delay: number,
): Protocol {
  const { name, sender } = claimFor(lifetime, delay);
  return {
    name: `${name}-checked`,
    sender,
    receiver: claimingReceiver(lifetime, true),
  };
}
