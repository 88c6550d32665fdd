import { connect } from "node:net";
import { text } from "node:stream/consumers";
import Sqlite from "better-sqlite3";
import { exchange } from "../http.ts";

const token = { Authorization: "Bearer demo-tenantA" };

/** A good request to reserve, with changes. A header set to undefined is left out. */
export function reservation({ headers, ...changes } = {}) {
  const all = {
    ...token,
    "Idempotency-Key": '"k"',
    "Content-Type": "application/json",
    ...headers,
  };
  return {
    method: "POST",
    path: "/reservations",
    headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
    body: '{"part":"bearing","quantity":1}',
    ...changes,
  };
}

export const lookup = (query) => ({ method: "GET", path: `/receipts?${query}`, headers: token });

export async function send({ port }, request) {
  const { head, body } = await exchange(port, request);
  return { status: head.statusCode, headers: head.headers, body: JSON.parse(body) };
}

export function sendRaw({ port }, bytes) {
  return text(connect(port, "127.0.0.1").end(bytes));
}

export function countRows({ file }, table) {
  const database = new Sqlite(file, { readonly: true });
  const count = database.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  database.close();
  return count;
}
