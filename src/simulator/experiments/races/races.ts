// What two workers each do in one transaction. This is the simulator's only hand-written SQL.
import type { QueryResult } from "../../in-process/stores/sql-store.ts";

export type Query = (sql: string) => Promise<QueryResult>;

export interface Race {
  readonly tables: readonly string[];
  /** Reads, and says whether the work is still to do. */
  check(query: Query): Promise<boolean>;
  act(query: Query): Promise<void>;
  /** Whether `act` locks what the other worker's `act` needs. */
  readonly actsCollide: boolean;
}

export const EFFECTS_TABLE = "CREATE TABLE effects (intent text)";

const APPLY_EFFECT = "INSERT INTO effects VALUES ('op-1')";
const READ_RECEIPT = "SELECT key FROM receipts WHERE key = 'k'";
const INSERT_RECEIPT = "INSERT INTO receipts VALUES ('k')";
const BUMP_VERSION = "UPDATE operations SET version = version + 1 WHERE id = 1";

const OPERATIONS_TABLE = [
  "CREATE TABLE operations (id integer PRIMARY KEY, version integer)",
  "INSERT INTO operations VALUES (1, 100)",
];

async function isAtFirstVersion(query: Query): Promise<boolean> {
  const { rows } = await query("SELECT version FROM operations WHERE id = 1");
  return rows[0]?.version === 100;
}

async function hasNoReceipt(query: Query): Promise<boolean> {
  return (await query(READ_RECEIPT)).rows.length === 0;
}

export const races = {
  "unconditional-write": {
    tables: OPERATIONS_TABLE,
    check: isAtFirstVersion,
    async act(query) {
      await query(BUMP_VERSION);
      await query(APPLY_EFFECT);
    },
    actsCollide: true,
  },
  "conditional-write": {
    tables: OPERATIONS_TABLE,
    check: isAtFirstVersion,
    async act(query) {
      const { changed } = await query(`${BUMP_VERSION} AND version = 100`);
      if (changed === 1) await query(APPLY_EFFECT);
    },
    actsCollide: true,
  },
  "check-then-insert": {
    tables: ["CREATE TABLE receipts (key text)"],
    check: hasNoReceipt,
    async act(query) {
      await query(INSERT_RECEIPT);
      await query(APPLY_EFFECT);
    },
    actsCollide: false,
  },
  "unique-insert": {
    tables: ["CREATE TABLE receipts (key text UNIQUE)"],
    check: hasNoReceipt,
    async act(query) {
      const { changed } = await query(`${INSERT_RECEIPT} ON CONFLICT DO NOTHING`);
      await query(changed === 1 ? APPLY_EFFECT : READ_RECEIPT);
    },
    actsCollide: true,
  },
} satisfies Record<string, Race>;

export type RaceName = keyof typeof races;
