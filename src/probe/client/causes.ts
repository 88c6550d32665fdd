import { chapters } from "../chapters.ts";
import type { Explanation } from "../result.ts";

const { outbox, receipts, time } = chapters;

export const OLD_ROWS =
  "Either that is a duplicate, or the client also sent an old row of its outbox. Put LOST_REPLY_INTENT into each write, so that the probe can tell.";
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
  changedRequest: {
    cause:
      "The request changed between attempts, and had no Idempotency-Key header. If the key is in the body, derive it from the intent's id, and not from a run or a tool call.",
    chapter: receipts,
  },
  sentTwice: {
    cause:
      "The client sends its request twice with no fault at all. Perhaps a step runs again when a workflow resumes. Give both the same key. If the second write has no effect, test with --url.",
    chapter: receipts,
  },
  endsNormally: {
    cause:
      "The client ends normally when its attempts run out, as an agent's loop does. Exit with 0 only if the endpoint answered with a success.",
    chapter: outbox,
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
