import { tablesOf } from "../../language/observer.ts";
import type { Side } from "../../language/protocol.ts";
import { type RowChange, rowChanges } from "../row-changes.ts";
import { create, group, type Panel, reveal, scroller } from "./dom.ts";

/** One database's rows. Each wraps like text, since a grid would not fit beside the diagram. */
export function database(side: Side): Panel {
  const box = scroller(`Rows of the ${side}`);
  return {
    element: group("database", `The ${side}’s database`, box),
    show({ protocol, state, lastTurn }) {
      const before = (lastTurn?.before ?? state)[side].rows;
      const tables = tablesOf(protocol, side).flatMap((table) => {
        const rows = rowChanges(
          table,
          before[table.name] ?? [],
          state[side].rows[table.name] ?? [],
        );
        const name = create("div", { class: "pg-table" }, table.name);
        if (rows.length > 0) {
          return [name, create("ul", { "aria-label": table.name }, ...rows.map(rowItem))];
        }
        name.append(" ", create("span", { class: "pg-empty" }, "no rows"));
        return [name];
      });
      box.replaceChildren(...tables);
      reveal(box, box.querySelector("[data-change]"));
    },
  };
}

function rowItem({ row, change, changedColumns }: RowChange): HTMLElement {
  const cells = Object.entries(row).flatMap(([column, value]) => {
    const shown = create(changedColumns.includes(column) ? "mark" : "span", {}, String(value));
    return [create("span", { class: "pg-cell" }, create("i", {}, column), " ", shown), " "];
  });
  if (!change) return create("li", {}, ...cells);
  return create("li", { "data-change": change }, ...cells, create("small", {}, change));
}
