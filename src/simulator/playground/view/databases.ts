import type { Intent } from "../../language/messages.ts";
import type { AllRows, Side } from "../../language/protocol.ts";
import type { AllTables } from "../../model/rows-along.ts";
import type { Trace } from "../../trace/trace.ts";
import { openTransactions } from "../open-transactions.ts";
import { create, group, reveal, scroller } from "./dom.ts";
import { tableOf } from "./table.ts";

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
