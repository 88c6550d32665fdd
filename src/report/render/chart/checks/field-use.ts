import { didYouMean } from "../../../../common/wording.ts";
import type { Row } from "../scene.ts";

/** What Vega needs of a field at one place in a chart. Each need includes those before it. */
export type Need = "in some row" | "in every row" | "a number";

const maxRowLength = 200;

/** Stands for a value that Vega failed to convert. It is a fault only if the chart then uses it. */
export class Unreadable {
  constructor(
    readonly given: unknown,
    readonly reason: string,
  ) {}

  valueOf(): number {
    return Number.NaN;
  }

  toJSON(): unknown {
    return this.given;
  }
}

export const notANumber: string =
  'which is not a number. Write a number, or null for a gap. For text, use the type "nominal".';

/** One use of a field. It checks the rows that really arrive there, and keeps the first fault. */
export class FieldUse {
  readonly name: string;
  /** The author has asked for the rows without a valid value to be dropped here. */
  mayDropRows = false;
  private readonly otherNames = new Set<string>();
  private isFound = false;
  private lackingRow?: string;
  private fault?: string;

  constructor(
    readonly path: readonly string[],
    private readonly need: Need,
  ) {
    this.name = path.join(".");
  }

  see(row: Row, need: Need = this.need): void {
    const { holder, key } = locate(row, this.path);
    if (!(key in holder)) {
      if (need !== "in some row") this.lackingRow ??= describeRow(row);
      if (!this.isFound) for (const name of Object.keys(row)) this.otherNames.add(name);
      return;
    }
    this.isFound = true;
    const value = holder[key];
    if (value instanceof Unreadable) this.refuse(row, value.reason);
    if (need !== "a number" || value === null || value === undefined) return;
    // An empty cell of a CSV file is a gap, but JavaScript would read it as zero.
    if (typeof value === "string" && value.trim() === "") holder[key] = null;
    else if (value === Infinity || value === -Infinity) {
      this.refuse(
        row,
        'which has no place on a scale. Look for a division by zero, or for an "extent" of bins that leaves the row out.',
      );
    } else if (Array.isArray(value) || !Number.isFinite(Number(value)))
      this.refuse(row, notANumber);
  }

  valueIn(row: Row): unknown {
    const { holder, key } = locate(row, this.path);
    return holder[key];
  }

  refuse(row: Row, reason: string): void {
    if (this.fault) return;
    const value = this.valueIn(row);
    const shown = typeof value === "number" ? value : JSON.stringify(value);
    this.fault = `In the row ${describeRow(row)}, "${this.name}" is ${shown}, ${reason}`;
  }

  /** Throws if a row was lost or misplaced here. If no row arrived, there is nothing to check. */
  check(): void {
    if (!this.isFound && this.otherNames.size > 0) {
      const hint = didYouMean(this.name, [...this.otherNames]);
      throw new Error(`The field "${this.name}" is not in the data.${hint}`);
    }
    if (this.mayDropRows) return;
    if (this.fault) throw new Error(this.fault);
    if (this.lackingRow) {
      throw new Error(`The row ${this.lackingRow} has no "${this.name}". Write null for a gap.`);
    }
  }
}

/** The object that holds a field. A field inside a null, as after a lookup, counts as a gap. */
export function locate(row: Row, path: readonly string[]): { holder: Row; key: string } {
  let [holder, depth] = [row, 0];
  while (depth < path.length - 1 && holder[path[depth] as string] !== null) {
    holder = Object(holder[path[depth++] as string]);
  }
  return { holder, key: path[depth] ?? "" };
}

function describeRow(row: Row): string {
  const text = JSON.stringify(row, (key, value: unknown) => {
    if (key === "_vgsid_") return undefined;
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  });
  return text.length > maxRowLength ? `${text.slice(0, maxRowLength)}…` : text;
}
