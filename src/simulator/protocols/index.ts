import { step } from "../language/mistakes.ts";
import * as epoch from "./epoch-receiver.ts";
import * as outboxes from "./outbox.ts";
import * as senders from "./outbox-senders.ts";
import * as receivers from "./receivers.ts";

export type { ProtocolChoice, ProtocolName } from "./catalog.ts";
export { protocolNames, resolveProtocol } from "./catalog.ts";
export { markFirstSender, sendFirstSender } from "./direct-senders.ts";
export { epochReceiver } from "./epoch-receiver.ts";
export { leaseSender } from "./lease-sender.ts";
export type { OutboxRow } from "./outbox.ts";
export {
  decisions,
  isFinal,
  lookup,
  outbox,
  reserve,
} from "./outbox.ts";
export {
  freshKeySender,
  outboxSender,
  reconcilingSender,
} from "./outbox-senders.ts";
export { queueSender } from "./queue-sender.ts";
export {
  answerFrom,
  idOf,
  receiptFor,
  receipts,
  withReceipts,
} from "./receipts.ts";
export {
  atomicReceiver,
  plainReceiver,
  rememberingReceiver,
} from "./receivers.ts";

// For a reader's protocol, a call of these without yield* is an error.
export const applyOnce = step(receivers.applyOnce);
export const deliver = step(senders.deliver);
export const isInOpenEpoch = step(epoch.isInOpenEpoch);
export const recordIntent = step(outboxes.recordIntent);
export const settle = step(outboxes.settle);
