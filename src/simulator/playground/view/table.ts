import { effects } from "../../language/effects.ts";
import type { Row, TableSchema } from "../../language/rows.ts";
import { type RowChange, rowChanges } from "../row-changes.ts";
import { create } from "./dom.ts";

/** One table. Each row wraps like text, since a grid would not fit beside the diagram. */
export function tableOf(
  schema: TableSchema,
  before: readonly Row[],
  after: readonly Row[],
  hasSeveralIntents: boolean,
): HTMLElement {
  const isRepeat = (row: Row): boolean =>
    schema.name === effects.name &&
    after.find(({ intent }) => !hasSeveralIntents || intent === row.intent) !== row;
  const items = rowChanges(schema, before, after).map((change) =>
    rowItem(change, minorColumns(change.row, hasSeveralIntents), isRepeat(change.row)),
  );
  const rows =
    items.length > 0
      ? create("ul", { "aria-label": schema.name }, ...items)
      : create("span", { class: "pg-empty" }, "no rows");
  return create("div", { class: "pg-table" }, create("b", {}, schema.name), rows);
}

/**
 * The columns that are hidden at first. They stay the same in a run, and would crowd out the
 * others.
 */
function minorColumns(row: Row, hasSeveralIntents: boolean): string[] {
  const saysTheSame = hasSeveralIntents ? "key" : "intent";
  return ["tenant", "parameters", ...("key" in row && "intent" in row ? [saysTheSame] : [])];
}

function rowItem(
  { row, change, changedColumns }: RowChange,
  minor: readonly string[],
  isDuplicate: boolean,
): HTMLElement {
  const cells = Object.entries(row).flatMap(([column, value]) => {
    const hasChanged = changedColumns.includes(column);
    const shown = create(hasChanged ? "mark" : "span", {}, String(value));
    const kind = minor.includes(column) && !hasChanged ? "pg-cell pg-minor" : "pg-cell";
    return [create("span", { class: kind }, create("i", {}, column), " ", shown), " "];
  });
  const badge = isDuplicate ? "duplicate" : change;
  const item = create("li", {}, ...cells, ...(badge ? [create("small", {}, badge)] : []));
  if (change) item.dataset.change = change;
  item.toggleAttribute("data-duplicate", isDuplicate);
  return item;
}
