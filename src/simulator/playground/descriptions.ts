// What the menus say about the protocols and their halves.
import { isBuiltIn, type ProtocolName } from "../protocols/catalog.ts";
import type { Catalogue, Half } from "./catalogue.ts";

/** By the title of a group in the menu, and then by the name of a protocol. */
export type Descriptions = Readonly<Record<string, Readonly<Record<string, string>>>>;

const BUILT_IN: Descriptions = {
  "Without receipts": {
    "mark-first": "records done, then sends",
    "send-first": "sends, then records done",
    "outbox-no-dedup": "sends again until it gets a reply",
    "outbox-lease": "gives the row to one worker at a time",
  },
  "With receipts": {
    "outbox-dedup": "commits the receipt with the effect",
    "outbox-fresh-key": "makes a new key for each attempt",
    "outbox-receipt-first": "commits the receipt, then the effect",
    "outbox-effect-first": "commits the effect, then the receipt",
    "outbox-check-then-act": "checks and acts in separate transactions",
    "outbox-epoch": "refuses keys whose receipts may have expired",
  },
  "Asking before sending": {
    "reconcile-no-dedup": "asks first; the warehouse does not deduplicate",
    "reconcile-dedup": "asks first; the warehouse also deduplicates",
  },
};

/** What each half does, by the first protocol that has it. */
export const HALVES: Readonly<Record<Half, Partial<Record<ProtocolName, string>>>> = {
  sender: {
    "mark-first": "mark, then send",
    "send-first": "send, then mark",
    "outbox-no-dedup": "outbox",
    "outbox-fresh-key": "outbox, new key each time",
    "outbox-lease": "outbox with a lease",
    "reconcile-no-dedup": "outbox, asks first",
  },
  receiver: {
    "mark-first": "no receipts",
    "outbox-dedup": "receipt with effect",
    "outbox-receipt-first": "receipt, then effect",
    "outbox-effect-first": "effect, then receipt",
    "outbox-check-then-act": "check, then act",
    "reconcile-no-dedup": "receipts for lookups only",
    "outbox-epoch": "receipts with an epoch",
  },
};

/** By the title of each group, the name and the text of its entries in the Protocol menu. */
export function groupsOf(catalogue: Catalogue, own: Descriptions): Map<string, [string, string][]> {
  const groups = new Map<string, [string, string][]>();
  for (const name of catalogue.names) {
    // An author's protocol may replace a built-in one of the same name.
    const known = Object.entries(isBuiltIn(catalogue.get(name)) ? BUILT_IN : own);
    const [title = "Other", texts] = known.find(([, each]) => Object.hasOwn(each, name)) ?? [];
    const text = texts ? `${name}: ${texts[name]}` : name;
    groups.set(title, [...(groups.get(title) ?? []), [name, text]]);
  }
  return groups;
}
