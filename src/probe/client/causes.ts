import { chapters } from "../chapters.ts";
import type { Explanation } from "../result.ts";

const { outbox, receipts, time } = chapters;

export const EMPTY_OUTBOX = "Empty the client's outbox, and run the probe again.";

export const causes = {
  noKey: {
    cause:
      "The request was repeated without an Idempotency-Key header, so it looked new. Send one key for each intent.",
    chapter: receipts,
  },
  changedKey: {
    cause:
      "The key changed between attempts. Derive it from the intent's id, or store it before the first attempt. A key that is only in memory dies with the process.",
    chapter: receipts,
  },
  endpointForgot: {
    cause: "The client kept its key, and the endpoint applied it again. Probe the endpoint alone.",
    chapter: receipts,
  },
  sharedKey: {
    cause:
      "Two intents were taken for one. The key is a constant, or a hash of the request. Derive it from the intent's id.",
    chapter: receipts,
  },
  claimedTooSoon: {
    cause:
      'The client claims success without the endpoint\'s word. Perhaps it records "done" before it sends, or takes an error, a 409 or a 504 for a success.',
    chapter: outbox,
  },
  neverEnds: {
    cause:
      "The client neither finishes nor gives up. If it waits for a long back-off or a lease, raise --timeout.",
    chapter: time,
  },
} satisfies Record<string, Explanation>;

/** `keys` are those of the attempts at one request. */
export function causeOfDuplicate(keys: readonly (string | undefined)[]): Explanation {
  if (keys.includes(undefined)) return causes.noKey;
  return new Set(keys).size > 1 ? causes.changedKey : causes.endpointForgot;
}
