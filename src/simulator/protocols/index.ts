export type { ProtocolChoice, ProtocolName } from "./catalog.ts";
export { protocolNames, resolveProtocol } from "./catalog.ts";
export { markFirstSender, sendFirstSender } from "./direct-senders.ts";
export { epochReceiver, isInOpenEpoch } from "./epoch-receiver.ts";
export { leaseSender } from "./lease-sender.ts";
export type { OutboxRow } from "./outbox.ts";
export {
  decisions,
  isFinal,
  lookup,
  outbox,
  recordIntent,
  reserve,
  settle,
} from "./outbox.ts";
export {
  deliver,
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
  applyOnce,
  atomicReceiver,
  plainReceiver,
  rememberingReceiver,
} from "./receivers.ts";
