export { applyEffect, effects } from "./effects.ts";
export type { Intent, Json, JsonObject, Reply, Request } from "./messages.ts";
export { batchOf, canonicalJson, defaultIntent } from "./messages.ts";
export type {
  AllRows,
  Handler,
  Job,
  Outcome,
  Pass,
  Properties,
  Protocol,
  Receiver,
  ReservingReceiver,
  Sender,
  Side,
} from "./protocol.ts";
export type { Row, Rows } from "./rows.ts";
export type { Statements, Steps } from "./steps.ts";
export { answer, boundary, call, freshId, now, transaction } from "./steps.ts";
export type { Log, RowIn, Table } from "./tables.ts";
export { defineLog, defineTable } from "./tables.ts";
