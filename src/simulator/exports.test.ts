import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as simulator from "./index.ts";

const docs = new URL("../../docs/", import.meta.url);
const read = (url) => readFileSync(url, "utf8");
const namesIn = (list) => list.replace(/\btype\b/g, "").match(/\w+/g) ?? [];

/** From the source, because types leave no trace at run time. */
function exportsOf(url) {
  const constants = [...read(url).matchAll(/^export const (\w+)/gm)].map(([, name]) => name);
  return [...constants, ...reexportsOf(url)];
}

function reexportsOf(url) {
  return [...read(url).matchAll(/^export (?:type )?(\*|\{[^}]*\}) from "(.*)"/gm)].flatMap(
    ([, list, path]) => (list === "*" ? exportsOf(new URL(path, url)) : namesIn(list)),
  );
}

const exported = exportsOf(new URL("./index.ts", import.meta.url));

test("the docs list exactly the exports", () => {
  const firstColumns = read(new URL("simulator-exports.md", docs)).match(/^\| `[^|]*/gm);
  expect(exported).toEqual(expect.arrayContaining(Object.keys(simulator)));
  expect(firstColumns.flatMap(namesIn).sort()).toEqual([...new Set(exported)].sort());
});

test("every name that an example in the docs imports is exported", () => {
  const imported = readdirSync(docs)
    .filter((name) => name.endsWith(".md"))
    .flatMap((name) => [
      ...read(new URL(name, docs)).matchAll(/(\{[^{}]*\}) from "lost-reply\/simulator"/g),
    ])
    .flatMap(([, list]) => namesIn(list));
  expect(imported).toContain("defineTable");
  expect(imported.filter((name) => !exported.includes(name))).toEqual([]);
});
