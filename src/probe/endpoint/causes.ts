import { chapters } from "../chapters.ts";
import type { Explanation } from "../result.ts";

const { outbox, receipts, races, time, recipe } = chapters;

/** The first four are the default cause of each violation, for a trial that knows no better one. */
export const causes = {
  duplicate: {
    cause: "The endpoint does not remember the key, or does not find it where the probe puts it.",
    chapter: receipts,
  },
  lost: {
    cause: "The endpoint answers with a success before the effect is committed.",
    chapter: receipts,
  },
  stuck: {
    cause:
      'The key stays "in progress" or failed, so the caller never learns the result. Store the answer with the effect, and replay it. If the key is freed after a while, raise --timeout.',
    chapter: time,
  },
  mismatch: {
    cause: "The parameters are not compared. Store them in the receipt, and refuse any others.",
    chapter: receipts,
  },
  refusedRetry: {
    cause:
      "A repeat is refused, so a caller who lost the first reply is told that it failed. Store the first answer, and replay it.",
    chapter: receipts,
  },
  keyedOnBody: {
    cause: "Requests are told apart by their content, so a second real order is dropped.",
    chapter: receipts,
  },
  forgottenWhenDone: {
    cause: "The key is forgotten when its work ends. Keep a receipt for longer than any retry.",
    chapter: receipts,
  },
  checkThenInsert: {
    cause:
      "The endpoint looks for the key, and inserts it later. Insert it first, under a unique index, in the effect's transaction.",
    chapter: races,
  },
  freedOnHangUp: {
    cause:
      "The work goes on after a hang-up, but its key is freed, or is not stored yet. Commit the receipt with the effect.",
    chapter: time,
  },
  receiptFirst: {
    cause: "The receipt is committed before the effect. Commit both in one transaction.",
    chapter: receipts,
  },
  effectFirst: {
    cause: "The effect is committed before its receipt is on disk. Commit both in one transaction.",
    chapter: receipts,
  },
  errorTakenForRollback: {
    cause:
      "A broken connection is taken for a rollback, but the database had committed. Commit the receipt with the effect, and look for it before you try again.",
    chapter: receipts,
  },
  errorTakenForSuccess: {
    cause:
      "After an error of the database, a success is answered although the effect is not committed. Commit the receipt with the effect, and answer any error with a 500.",
    chapter: receipts,
  },
  receiptsInMemory: {
    cause: "Receipts do not survive a restart. Keep them in the database that holds the effects.",
    chapter: receipts,
  },
  workInMemory: {
    cause:
      "Accepted work waits in memory, and dies with the process. Store it before answering. If it is stored, and resumes after a lease, raise --timeout.",
    chapter: outbox,
  },
  sharedKeys: {
    cause: "All tenants share one set of keys. Make the tenant part of the receipt's primary key.",
    chapter: recipe,
  },
} satisfies Record<string, Explanation>;
