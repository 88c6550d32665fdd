// Every protocol against every single fault, as one table whose cells lead to their diagrams.
import { type RichCell, table } from "lost-reply/notebook";
import { type ExploreOptions, protocolNames } from "lost-reply/simulator";
import { examine, type Finding, showFailure, verdictCell } from "./counterexamples.ts";
import { code } from "./show.ts";

const FAULTS = [
  "crash",
  "lost-request",
  "lost-reply",
  "late-request",
  "error-reply",
  "repeated-request",
  "receiver-crash",
  "failed-transaction",
  "receipt-expiry",
];

const COLUMNS: [name: string, bounds: ExploreOptions][] = [
  ...FAULTS.map((fault): [string, ExploreOptions] => [
    fault,
    { faults: [fault], budget: 2, workers: 1 },
  ]),
  ["two-workers", { faults: [], workers: 2 }],
];

/** The cells that the chapter tells as stories. The appendix draws the rest. */
const STORIES = {
  receiptApart: "fig-outbox-receipt-first-receiver-crash",
  earlyLookup: "fig-reconcile-no-dedup-late-request",
  closedEpoch: "fig-outbox-epoch-receipt-expiry",
  freshKey: "fig-outbox-fresh-key-lost-reply",
};

export interface MatrixCell extends Finding {
  readonly column: string;
}

export class Matrix {
  private constructor(readonly cells: readonly MatrixCell[]) {}

  static async explore(): Promise<Matrix> {
    const cells: MatrixCell[] = [];
    for (const protocol of protocolNames) {
      for (const [column, bounds] of COLUMNS)
        cells.push({ column, ...(await examine(protocol, bounds)) });
    }
    return new Matrix(cells);
  }

  get failing(): MatrixCell[] {
    return this.cells.filter(({ failures }) => failures.length > 0);
  }

  /** Each protocol's row in the table's own shorthand. */
  rows(): Record<string, string> {
    return Object.fromEntries(
      protocolNames.map((name) => [name, this.row(name).map(shorthand).join(" ")]),
    );
  }

  showTable(label: string, caption: string): void {
    const rows = protocolNames.map((name) => ({
      Protocol: code(name),
      ...Object.fromEntries(this.row(name).map((cell) => [heading(cell), tableCell(cell)])),
    }));
    table(rows, { label, caption, rowHeaders: true });
  }

  showStory(story: keyof typeof STORIES, caption: string): void {
    const label = STORIES[story];
    const cell = this.failing.find((candidate) => labelOf(candidate) === label);
    if (!cell) throw new Error(`The matrix has no failing cell for ${label}.`);
    showFailure(cell, { label, caption });
  }

  showTheRest(): void {
    for (const cell of this.failing) {
      const label = labelOf(cell);
      if (Object.values(STORIES).includes(label)) continue;
      const fold = `${cell.protocol}, ${heading(cell)}`;
      showFailure(cell, { label, fold, caption: `${fold}: ${cell.summary}.` });
    }
  }

  private row(protocol: string): MatrixCell[] {
    return this.cells.filter((cell) => cell.protocol === protocol);
  }
}

function heading({ column }: MatrixCell): string {
  return column.replace("-", " ");
}

function labelOf({ protocol, column }: MatrixCell): string {
  return `fig-${protocol}-${column}`;
}

function shorthand({ failures }: Finding): string {
  return (
    failures.map(({ violation, faults }) => violation.charAt(0).toUpperCase() + faults).join("") ||
    "·"
  );
}

function tableCell(cell: MatrixCell): RichCell {
  const title = `${cell.protocol}, ${heading(cell)}: ${cell.summary}`;
  if (cell.failures.length === 0) return { text: shorthand(cell) };
  return { ...verdictCell(cell), text: shorthand(cell), href: `#${labelOf(cell)}`, title };
}
