import { createRequire } from "node:module";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchDir } from "../../../src/simulator/testing/host.ts";
import { newDatabase } from "../../../src/simulator/testing/postgres-server.ts";
import { perfect } from "../../support/recipe-warehouse.ts";
import { bundleRecipe } from "./bundle.ts";

export const bearing = { part: "bearing", quantity: 1 };
export const seal = { part: "seal", quantity: 1 };
export const patiently = { timeout: 60_000, interval: 100 };

/** The recipe, with these edits, in a database of its own. */
export async function install(...edits) {
  const outdir = scratchDir();
  const schema = await bundleRecipe(outdir, edits.filter(Boolean));
  const recipe = createRequire(import.meta.url)(
    join(outdir, "program.cjs"),
  );

  const databaseUrl = await newDatabase();
  const database = databaseUrl.split("/").at(-1);
  const pool = recipe.openPool(databaseUrl);
  onTestFinished(() => pool.end());
  await pool.query(`${schema}
    INSERT INTO stock VALUES ('bearing', 10000), ('seal', 0)`);
  const column = async (sql) =>
    (await pool.query({ text: sql, rowMode: "array" })).rows.flat();
  const node = (file, url = databaseUrl) =>
    `DATABASE_URL='${url}' '${process.execPath}' '${join(outdir, file)}'`;
  return {
    ...recipe,
    database,
    databaseUrl,
    pool,
    column,
    states: () => column("SELECT state FROM outbox ORDER BY key"),
    reserved: async () =>
      (await column("SELECT id FROM reservations")).length,
    command: (words, url) => `${node("start.cjs", url)} ${words}`,
    agent: node("program.cjs"),
  };
}

/** The same, with a warehouse in this process and a relay that moves only when told. */
export async function shop(...edits) {
  const recipe = await install(...edits);
  const { pool } = recipe;
  const warehouse = await recipe.startWarehouse(pool);
  onTestFinished(warehouse.close);
  const logged = vi
    .spyOn(console, "error")
    .mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const send = recipe.sendTo(warehouse.url, "test-a");
  return {
    ...recipe,
    warehouse,
    logged,
    send,
    order: (...lines) => recipe.reserveTool(pool, "order 1/é", lines),
    async attempt(network = perfect) {
      warehouse.network = network;
      await pool.query("UPDATE outbox SET due_at = now()");
      await recipe.relayOne(pool, send);
    },
    /** Moves every stored time into the past. */
    async age(time) {
      const by = `interval '${time}'`;
      await pool.query(`UPDATE receipts SET created_at = created_at - ${by};
        UPDATE outbox SET created_at = created_at - ${by}, deadline = deadline - ${by}`);
      await recipe.deleteOldReceipts(pool);
    },
  };
}
