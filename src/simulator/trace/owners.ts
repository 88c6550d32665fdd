// What the story and the playground call the owner of a transaction.
import type { Side } from "../language/protocol.ts";
import { senderName } from "../language/rules.ts";
import { type Cause, SIDE_OF_CAUSE, type Trace, type TransactionOwner } from "./trace.ts";

const OCCASIONS: Readonly<Record<Cause, string>> = {
  crash: "after the crash",
  timeout: "after the timeout",
  "lease-expiry": "as time passes",
  "receiver-crash": "after the handler has died",
  "receipt-expiry": "as time passes",
};

export function ownerName(
  { worker, caller, cause, side = "warehouse" }: TransactionOwner & { readonly side?: Side },
  { workers, intents }: Pick<Trace, "workers" | "intents">,
): string {
  if (worker !== undefined) return senderName(worker, workers);
  if (caller !== undefined) return `the caller of ${intents?.[caller - 1]}`;
  return `the ${cause ? SIDE_OF_CAUSE[cause] : side}`;
}

/** Why a handler or an `on` function runs, such as "for request 2" or "after the crash". */
export function occasionOf({ request, cause }: TransactionOwner): string | undefined {
  return request === undefined ? cause && OCCASIONS[cause] : `for request ${request}`;
}
