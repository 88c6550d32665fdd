// The SQLite file of `serve`: made new, or recognised as one of ours. Anything else is left alone.

import { closeSync, existsSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { messageOf, UsageError } from "../../../common/errors.ts";
import { withSqliteSidecars } from "../../../common/sqlite.ts";
import { createSqlite, setPragma } from "../../in-process/stores/sqlite.ts";
import type { TableSchema } from "../../language/rows.ts";

/** SQLite keeps four bytes of a file's header for the program that owns it. */
const MARK = Buffer.from("LRwh");
const MARK_OFFSET = 68;

export async function prepareWarehouseFile(
  file: string,
  tables: readonly TableSchema[],
): Promise<void> {
  if (isWarehouse(file)) return;
  // SQLite would take a neighbour with one of these names for its own, and delete it.
  const taken = withSqliteSidecars(file).find(existsSync);
  if (taken) {
    throw new UsageError(`${taken} exists, and \`serve\` did not make it. Name a new file.`);
  }
  try {
    writeFileSync(file, "", { flag: "wx" });
  } catch (error) {
    throw new UsageError(`Cannot create ${file}: ${messageOf(error)}`);
  }
  try {
    await createSqlite({ file, waitsForDisk: true }, tables);
    await setPragma(file, `application_id = ${MARK.readInt32BE()}`);
  } catch (error) {
    rmSync(file, { force: true });
    throw error;
  }
}

/** Reads the header itself, because merely opening a database can change it. */
function isWarehouse(file: string): boolean {
  const mark = Buffer.alloc(MARK.length);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    readSync(descriptor, mark, { position: MARK_OFFSET });
    return mark.equals(MARK);
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
