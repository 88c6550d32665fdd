import { UsageError } from "../../common/errors.ts";
import { didYouMean } from "../../common/wording.ts";
import { checkProtocol } from "../language/check-protocol.ts";
import type { Protocol, Receiver, Sender } from "../language/index.ts";
import { markFirstSender, sendFirstSender } from "./direct-senders.ts";
import { epochReceiver } from "./epoch-receiver.ts";
import { leaseSender } from "./lease-sender.ts";
import {
  freshKeySender,
  outboxSender,
  reconcilingSender,
} from "./outbox-senders.ts";
import {
  atomicReceiver,
  plainReceiver,
  rememberingReceiver,
} from "./receivers.ts";
import {
  checkThenActReceiver,
  effectFirstReceiver,
  receiptFirstReceiver,
} from "./split-receivers.ts";

const PARTS = {
  "mark-first": [markFirstSender, plainReceiver],
  "send-first": [sendFirstSender, plainReceiver],
  "outbox-no-dedup": [outboxSender, plainReceiver],
  "outbox-dedup": [outboxSender, atomicReceiver],
  "outbox-fresh-key": [freshKeySender, atomicReceiver],
  "outbox-receipt-first": [outboxSender, receiptFirstReceiver],
  "outbox-effect-first": [outboxSender, effectFirstReceiver],
  "outbox-check-then-act": [outboxSender, checkThenActReceiver],
  "outbox-lease": [leaseSender, plainReceiver],
  "reconcile-no-dedup": [reconcilingSender, rememberingReceiver],
  "reconcile-dedup": [reconcilingSender, atomicReceiver],
  "outbox-epoch": [outboxSender, epochReceiver],
} satisfies Record<string, [Sender, Receiver]>;

export type ProtocolName = keyof typeof PARTS;

/** Any string is let through, so that a list of names needs no `as const`. Editors offer the twelve. */
export type ProtocolChoice = ProtocolName | (string & {}) | Protocol;

export const protocolNames = Object.keys(
  PARTS,
) as readonly ProtocolName[];

const builtIn = new Map<string, Protocol>(
  Object.entries(PARTS).map(([name, [sender, receiver]]) => [
    name,
    { name, sender, receiver },
  ]),
);

export function resolveProtocol(choice: ProtocolChoice): Protocol {
  if (typeof choice !== "string") {
    checkProtocol(choice);
    return choice;
  }
  const protocol = builtIn.get(choice);
  if (protocol) return protocol;
  throw new UsageError(
    `There is no protocol "${choice}".${didYouMean(choice, protocolNames)}`,
  );
}

export function isBuiltIn(protocol: Protocol): boolean {
  return builtIn.get(protocol.name) === protocol;
}
