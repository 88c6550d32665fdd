import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import pg from "pg";
import { expect, onTestFinished } from "vitest";
import { scratchDir } from "../../../src/simulator/testing/host.ts";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The recipe in a schema of its own. `damage` is a file's name, a text in it, and its replacement. */
export async function install(server, damage = []) {
  const read = (path) => {
    const [file, text, replacement] = damage;
    const source = readFileSync(path, "utf8");
    if (basename(path) !== file) return source;
    expect(source).toContain(text);
    return source.replace(text, () => replacement);
  };
  const outdir = scratchDir();
  const setup = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: read(path),
      loader: "ts",
    }));
  await build({
    entryPoints: {
      program: pathOf("program.ts"),
      start: pathOf("../start.ts"),
    },
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    plugins: [{ name: "damage", setup }],
  });

  const schema = `recipe_${randomUUID().slice(0, 8)}`;
  const url = `${server.url}?options=${encodeURIComponent(`-c search_path=${schema}`)}`;
  const pool = new pg.Pool({ connectionString: url }).on(
    "error",
    () => {},
  );
  onTestFinished(() => pool.end());
  await pool.query(`CREATE SCHEMA ${schema};
    ${read(pathOf("../sender.sql"))} ${read(pathOf("../receiver.sql"))}
    INSERT INTO stock VALUES ('bearing', 10000), ('seal', 0)`);
  const column = async (sql) =>
    (await pool.query({ text: sql, rowMode: "array" })).rows.flat();
  const node = (file) =>
    `DATABASE_URL='${url}' '${process.execPath}' '${join(outdir, file)}'`;
  return {
    ...createRequire(import.meta.url)(join(outdir, "program.cjs")),
    pool,
    column,
    reserved: async () =>
      (await column("SELECT id FROM reservations")).length,
    command: (words) => `${node("start.cjs")} ${words}`,
    agent: node("program.cjs"),
  };
}
