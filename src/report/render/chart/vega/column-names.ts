// To Vega-Lite, "Petal.Width" is the field "Width" inside "Petal", unless the dot has a backslash.
import type { Json } from "../../../../notebook/values/encode.ts";
import { objectsIn, type Spec, stringsIn } from "./spec.ts";

const fieldKeys =
  /^(fields?|groupby|arg(min|max)|repeat|row|column|layer|density|extent|flatten|fold|impute|key|loess|lookup|on|pivot|quantile|regression|stack|value)$/;
const escaped = (name: string): string => name.replace(/[.[\]'"]/g, "\\$&");

/** Escapes each field that is exactly the name of a column, and returns those names. */
export function escapeColumnNames(source: Spec): string[] {
  const parts = objectsIn(source);
  const tables = parts.flatMap(({ values, datasets }) => [
    values,
    ...Object.values(datasets ?? {}),
  ]);
  const hasComposite = parts.some(({ mark, type }) => /^(boxplot|error)/.test(`${mark ?? type}`));
  const names: string[] = [];
  changeTexts(parts, fieldKeys, (name, key, part) => {
    // Outside a pivot, "value" is a text of the author's.
    if (escaped(name) === name || (key === "value" && !part.pivot)) return name;
    const isDerived = parts.some(({ as }) => stringsIn(as).includes(name));
    if (!isDerived && !tables.some((table) => hasColumn(table, name))) return name;
    if (name.includes("'") && part.type === "quantitative" && hasComposite) {
      throw new Error(
        `Vega-Lite cannot make a box plot or error bars of "${name}". Rename that column without its apostrophe, and give it a "title".`,
      );
    }
    names.push(name);
    return escaped(name);
  });
  return names;
}

/** Vega-Lite copies an escaped name into titles, and into the names of the fields that it makes. */
export function restoreColumnNames(compiled: Spec, names: string[]): void {
  for (const name of new Set(names)) {
    changeTexts(objectsIn(compiled), /^(title|text|as)$/, (text) =>
      text.split(escaped(name)).join(name),
    );
  }
}

/** A table is a list of rows, or the text of a CSV file. */
function hasColumn(table: unknown, name: string): boolean {
  if (Array.isArray(table)) return table.some((row) => name in Object(row));
  const [header = ""] = typeof table === "string" ? table.split(/\r?\n/, 1) : [];
  return header.split(/[,\t]/).some((column) => column === name || column === `"${name}"`);
}

function changeTexts(
  parts: Spec[],
  keys: RegExp,
  change: (text: string, key: string, part: Spec) => string,
): void {
  for (const part of parts) {
    for (const [key, value] of Object.entries(part).filter(([name]) => keys.test(name))) {
      const changed = (each: Json): Json =>
        typeof each === "string" ? change(each, key, part) : each;
      part[key] = Array.isArray(value) ? value.map(changed) : changed(value);
    }
  }
}
