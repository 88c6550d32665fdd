import { splitAccessPath } from "vega";
import { cached } from "../../../../common/cached.ts";
import { fieldsIn } from "../vega/expressions.ts";
import type { Row } from "../vega/scene.ts";
import { objectsIn, type Spec, stringsIn } from "../vega/spec.ts";
import { checkField, refuse, valueAt } from "./values.ts";

const several = "which the lookup finds in several rows that differ. Keep one row for each key.";
const none = 'which the lookup does not find. Add it there, or give the lookup "default": null.';

/** If a key is missing from the table, Vega gives null. If it is there twice, Vega takes the last. */
export function checkLookup(step: Spec, rows: Row[], table: Row[], mayMiss: boolean): void {
  const [path = [], key = [], ...wanted] = [step.fields, step.key, step.values]
    .flatMap(stringsIn)
    .map(splitAccessPath);
  for (const each of [key, ...wanted]) checkField(table, { path: each, need: "readable" });
  const byKey = new Map<string, Row[]>();
  for (const row of table) cached(byKey, String(valueAt(row, key)), () => []).push(row);
  const answerIn = (row: Row): string =>
    JSON.stringify(wanted.length > 0 ? wanted.map((each) => valueAt(row, each)) : row);
  for (const row of rows.filter((each) => valueAt(each, path) !== null)) {
    const [found, ...others] = byKey.get(String(valueAt(row, path))) ?? [];
    if (others.some((other) => answerIn(other) !== answerIn(found as Row)))
      refuse(row, path, several);
    // A map has shapes for more places than there is data for.
    if (mayMiss || row.type === "Feature") continue;
    if (!found) refuse(row, path, none);
    const lacking = wanted.find((each) => valueAt(found, each) === undefined)?.join(".");
    if (lacking)
      refuse(row, path, `and the row that it finds has no "${lacking}". Write null for a gap.`);
  }
}

/** Whether the author has given a default, reads the result in an expression, or looks up a selection. */
export function mayFindNothing(step: Spec, written: Spec[]): boolean {
  const results = stringsIn(step.as ?? step.values);
  return written.some((each) => {
    if (each.lookup === String(step.fields)) return "default" in each || !Object(each.from).data;
    const read = [
      ...[each.filter, each.calculate, each.and, each.or, each.not]
        .flatMap(stringsIn)
        .flatMap(fieldsIn),
      ...objectsIn(each.filter).map(({ field }) => splitAccessPath(String(field))[0]),
    ];
    return results.some((name) => read.includes(name));
  });
}
