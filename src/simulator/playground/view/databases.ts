import { effects } from "../../language/effects.ts";
import type { Intent } from "../../language/messages.ts";
import type { AllRows, Side } from "../../language/protocol.ts";
import type { Row, TableSchema } from "../../language/rows.ts";
import type { AllTables } from "../../model/rows-along.ts";
import type { Trace } from "../../trace/trace.ts";
import { openTransactions } from "../open-transactions.ts";
import { type RowChange, rowChanges } from "../row-changes.ts";
import { create, group, reveal, scroller } from "./dom.ts";

/** The databases just after a step. */
interface Moment {
  readonly tables: AllTables;
  readonly before: AllRows;
  readonly after: AllRows;
  /** Up to this moment. */
  readonly trace: Trace;
  readonly intents: readonly Intent[];
}

const SIDES: readonly Side[] = ["orchestrator", "warehouse"];
const OWNERS = { orchestrator: "sender", warehouse: "warehouse" };

/** The rows of both databases, and the transactions that are still open on them. */
export class Databases {
  private readonly boxes = {
    orchestrator: scroller("Rows of the sender"),
    warehouse: scroller("Rows of the warehouse"),
  };
  private readonly legend = create("div", { class: "pg-intents" });
  private readonly allColumns = create("input", { type: "checkbox" });
  readonly element: HTMLElement = create(
    "div",
    { class: "pg-databases" },
    this.legend,
    create(
      "div",
      { class: "pg-sides" },
      create("label", {}, this.allColumns, "All columns"),
      ...SIDES.map((side) => group("database", `The ${OWNERS[side]}’s database`, this.boxes[side])),
    ),
  );

  constructor() {
    this.allColumns.addEventListener("change", () => this.revealChanges());
  }

  show({ tables, before, after, trace, intents }: Moment): void {
    const areSeveral = (trace.intents?.length ?? 0) > 1;
    this.legend.replaceChildren(...(areSeveral ? intents.map(describeIntent) : []));
    for (const side of SIDES) {
      const open = openTransactions(trace, side).map(({ state, text }) =>
        create("div", { class: "pg-open" }, create("small", {}, state), ` ${text}`),
      );
      const shown = tables[side].map((table) =>
        tableOf(table, before[side][table.name] ?? [], after[side][table.name] ?? [], areSeveral),
      );
      this.boxes[side].replaceChildren(...shown, ...open);
    }
    this.revealChanges();
  }

  /** Scrolls the changed rows into view. A duplicate comes last, so it is always visible. */
  private revealChanges(): void {
    for (const box of Object.values(this.boxes)) {
      for (const kind of ["[data-change]", ".pg-open", "[data-duplicate]"]) {
        for (const row of box.querySelectorAll(kind)) reveal(box, row);
      }
    }
  }
}

function describeIntent({ id, kind = "reserve", parameters, after }: Intent): HTMLElement {
  const what = [kind, ...Object.values(parameters).map((value) => JSON.stringify(value))].join(" ");
  const order = after ? `, after ${after}` : "";
  return create("span", {}, create("b", {}, id), `: ${what.replaceAll('"', "")}${order} `);
}

/** One table. Each row wraps like text, since a grid would not fit beside the diagram. */
function tableOf(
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
