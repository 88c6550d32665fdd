import type { RichCell, TableCell, TableOutput } from "../../../notebook/outputs.ts";
import { escapeHtml, scrollingRegion, tag } from "../draft/html.ts";
import { decimalPadding, looksLikeNumber, numberWriter } from "./table-numbers.ts";

interface ShownCell extends RichCell {
  text: string;
  isNumber: boolean;
  /** The exact number, if `text` is rounded. */
  exact?: number;
}

interface Column {
  cells: ShownCell[];
  alignment?: "num" | "mid";
  padding?: string[];
}

/** Gives a link's attributes. Without it, a link is shown as text. */
type Linker = (href: string) => string;

export function renderTable(
  table: TableOutput,
  mathHtml: Record<string, string> = {},
  link?: Linker,
): string {
  const { columns, rows, rowHeaders } = table;
  const laidOut = columns.map((_, index) => layOutColumn(table, index));
  const head = columns.map((heading, index) => {
    // A screen reader would announce an empty header cell as a heading.
    const name = heading.trim() === "" ? "td" : "th";
    return tag(
      name,
      { scope: name === "th" && "col", class: laidOut[index]?.alignment },
      mathHtml[index] ?? escapeHtml(heading),
    );
  });
  const body = rows.map((_, row) => {
    const html = laidOut.map(({ cells, alignment, padding }, index) => {
      const cell = cells[row] as ShownCell;
      const isHeader = rowHeaders && index === 0 && cell.text !== "";
      const classes = [alignment, cell.tone && `tone-${cell.tone}`].filter(Boolean).join(" ");
      const attributes = {
        scope: isHeader && "row",
        class: classes || undefined,
        style: cell.tone && `--tone:var(--${cell.tone})`,
        title: cell.title ?? cell.exact,
        "data-pad": padding?.[row] || undefined,
      };
      return tag(isHeader ? "th" : "td", attributes, cellContent(cell, link));
    });
    return tag("tr", {}, html.join(""));
  });
  const html = tag(
    "table",
    { class: columns.length > 6 ? "dense" : undefined },
    tag("thead", {}, tag("tr", {}, head.join(""))),
    tag("tbody", {}, body.join("\n")),
  );
  return `${scrollingRegion(table.caption ?? table.fold ?? "Table")}${html}</div>`;
}

function layOutColumn({ rows, formats }: TableOutput, index: number): Column {
  const write = numberWriter(formats?.[index]);
  const cells = rows.map((row) => showCell(row[index] ?? null, write));
  const filled = cells.filter(({ text }) => !/^(null|none|n\/a|[-–—]?)$/i.test(text));
  if (filled.length === 0) return { cells };
  const lengths = new Set(filled.map(({ text }) => text.length));
  const isToned = filled.some(({ tone }) => tone) && Math.max(...lengths) <= 16;
  // Numbers of one length line up in the middle too, where a coloured cell looks best.
  if (!filled.every(({ isNumber }) => isNumber) || (isToned && lengths.size === 1)) {
    return { cells, alignment: isToned ? "mid" : undefined };
  }
  return { cells, alignment: "num", padding: decimalPadding(cells.map(({ text }) => text)) };
}

function showCell(cell: TableCell, write: (value: number) => string): ShownCell {
  const rich = typeof cell === "object" && cell !== null ? cell : { text: cell };
  const value = rich.text;
  if (typeof value !== "number") {
    return { ...rich, text: String(value), isNumber: looksLikeNumber(String(value)) };
  }
  const text = write(value);
  return { ...rich, text, isNumber: true, exact: text === String(value) ? undefined : value };
}

function cellContent({ text, code, href, title }: RichCell, link?: Linker): string {
  const html = code ? tag("code", {}, escapeHtml(text)) : escapeHtml(text);
  if (href === undefined || !link) return html;
  const name = title === undefined ? "" : ` aria-label="${escapeHtml(`${text}: ${title}`)}"`;
  return `<a${link(href)}${name}>${html}</a>`;
}
