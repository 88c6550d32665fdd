// The groups of the playground's Protocol menu, after those of the built-in protocols.
import type { Descriptions } from "lost-reply/playground";
import {
  checkedClaim,
  enoughRetention,
  expiringClaim,
  longRetention,
  shortRetention,
} from "../experiments/index.ts";

export const descriptions: Descriptions = {
  "The ledger of RESONANCE #014": {
    "ledger-unsafe": "has no outbox, and a new key for each attempt",
    "ledger-redeliver": "sends again with the same key",
    "ledger-reconcile": "asks the ledger before it sends again",
    "ledger-committed-apart": "commits the state, then the outbox row",
  },
  "A commit whose reply is lost": {
    "commit-retried": "repeats the transaction, but not the check",
    "commit-retried-safely": "repeats the check with the transaction",
  },
  "Receipts that expire": {
    "epoch-checked-once": "checks the epoch only before the receipt",
    "key-in-row": "keeps the key in the reservation itself",
    [shortRetention.name]: "forgets the key before the first retry",
    [longRetention.name]: "forgets the key after a few retries",
    [enoughRetention.name]: "stops sending before the key is forgotten",
  },
  "Work that is not finished yet": {
    "done-on-accepted": "records done when the job is accepted",
    "done-on-completed": "records done when the job is completed",
    "notices-failed-jobs": "also marks a job as failed after an error",
    "claim-forever": "marks a key as in progress, with no time limit",
    [expiringClaim.name]: "lets a retry take over an old claim",
    [checkedClaim.name]: "acts only if the claim is still open",
  },
  "At most one attempt": {
    "send-once": "records “unknown” if no reply comes",
    "send-once-then-look": "asks the warehouse if no reply comes",
  },
  "A queue of intents": {
    "queue-order": "applies updates in the order of arrival",
    "queue-order-repaired": "applies an update only if it is newer",
    "queue-cancel": "ignores a cancel that arrives before its order",
    "queue-cancel-repaired": "remembers a cancel that arrives early",
    "queue-poison": "keeps retrying a row that is refused",
    "queue-poison-repaired": "parks a refused row, and goes on",
    "queue-batch": "marks a whole batch as done at once",
    "queue-batch-repaired": "marks each item by its own reply",
    "queue-cursor": "sends only the rows after the last id it saw",
    "queue-cursor-repaired": "sends every row that is pending",
  },
};
