import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * Writes the recipe's programs into a folder, and returns its SQL.
 * Each edit is a file's name, a text in it, and its replacement.
 */
export async function bundleRecipe(outdir, edits) {
  function read(path) {
    let source = readFileSync(path, "utf8");
    for (const [file, text, replacement] of edits) {
      if (basename(path) !== file) continue;
      if (!source.includes(text))
        throw new Error(`${file} no longer has this text: ${text}`);
      source = source.replace(text, () => replacement);
    }
    return source;
  }
  const setup = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: read(path),
      loader: "ts",
    }));
  await build({
    entryPoints: {
      program: pathOf("program.ts"),
      shop: pathOf("shop.ts"),
      start: pathOf("../start.ts"),
    },
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    plugins: [{ name: "edits", setup }],
  });
  return `${read(pathOf("../sender.sql"))} ${read(pathOf("../receiver.sql"))}`;
}
