import {
  answer,
  applyEffect,
  call,
  defineTable,
  type Handler,
  idOf,
  type Job,
  outbox,
  outboxSender,
  type Pass,
  type Protocol,
  type Receiver,
  type Request,
  recordIntent,
  reserve,
  type Steps,
  transaction,
} from "lost-reply/simulator";

const jobs = defineTable(
  "jobs",
  { tenant: "text", key: "text", state: "text" },
  { key: ["tenant", "key"] },
);

// #region acceptThenWork
function* acceptThenWork(request: Request): Handler {
  const id = idOf(request);
  const accepted = { ...id, state: "accepted" };
  // The state of an earlier job, or nothing if this request does the work.
  const known = yield* transaction("accept job", function* () {
    if (yield* jobs.insert(accepted)) return undefined;
    const failed = { ...id, state: "failed" };
    if (yield* jobs.update(failed, { state: "accepted" }))
      return undefined;
    return (yield* jobs.get(id))?.state;
  });
  if (known) return { status: known };
  yield* answer({ status: "accepted" });
  for (;;) {
    try {
      return yield* transaction("do the work", function* () {
        const isOpen = yield* jobs.update(accepted, {
          state: "completed",
        });
        if (isOpen) yield* applyEffect(request);
        return { status: "completed" };
      });
    } catch {
      // Nobody else knows that it failed, so it has to try again.
    }
  }
}
// #endregion

// #region markFailed
function markFailed(request: Request): Steps<number> {
  const accepted = { ...idOf(request), state: "accepted" };
  return transaction("mark job failed", () =>
    jobs.update(accepted, { state: "failed" }),
  );
}
// #endregion

// #region failJobAfterError
export function* failJobAfterError(request: Request): Handler {
  try {
    return yield* acceptThenWork(request);
  } catch {
    // The job may have been saved, and nobody is working on it.
    for (;;) {
      try {
        yield* markFailed(request);
        return { status: "error" };
      } catch {
        // Marking it twice does no harm.
      }
    }
  }
}
// #endregion

const receiver: Receiver = {
  tables: [jobs],
  reserve: acceptThenWork,
  on: { "receiver-crash": markFailed },
};

export function doneOn(...proof: string[]): Protocol {
  // #region markDoneOnProof
  function* markDoneOnProof(job: Job): Pass {
    const row = yield* transaction("load or record intent", () =>
      recordIntent(job),
    );
    if (row?.status !== "pending") return "finished";
    const reply = yield* call(reserve(row));
    if (!proof.includes(reply.status)) return "try again";
    yield* transaction("record done", () =>
      outbox.update({ intent: row.intent }, { status: "done" }),
    );
    return "finished";
  }
  // #endregion
  return {
    name: `done-on-${proof[0]}`,
    sender: { ...outboxSender, pass: markDoneOnProof },
    receiver,
  };
}
