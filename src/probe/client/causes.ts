import { chapters } from "../chapters.ts";
import type { Explanation } from "../result.ts";

const { outbox, receipts, time } = chapters;

export const EMPTY_OUTBOX = "Empty the client's outbox, and run the probe again.";
export const GIVE_URL = "Give your endpoint with --url and --count.";

export const causes = {
  noKey: {
    cause:
      "The request was repeated without an Idempotency-Key header, so it looked new. Send one key for each intent. If your key is in another place, test with --url, and check that the key never changes.",
    chapter: receipts,
  },
  changedKey: {
    cause:
      "The key changed between attempts. Derive it from the intent's id, or store it before the first attempt. A key that is only in memory dies with the process.",
    chapter: receipts,
  },
  changedBody: {
    cause:
      "The body changed between attempts with one key, so an endpoint that compares them refuses the retry. Store the body with the key, and send it unchanged. If your endpoint ignores the part that changed, test with --url.",
    chapter: receipts,
  },
  oldRowAppliedAgain: {
    cause:
      "The client retried an earlier intent, and that was applied a second time. Either its key changed, or the endpoint forgot the key.",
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
      'The client claims success, but the endpoint never answered with one. Perhaps it records "done" before it sends, or takes an error, a 409 or a 504 for a success.',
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
