import { didYouMean } from "../../../../common/wording.ts";
import { isGap } from "../vega/expressions.ts";
import type { Row } from "../vega/scene.ts";

/**
 * What a use needs of a field. Some row must have it ("named"), and Vega must have parsed it
 * ("readable"). Beyond that, every row must have it ("complete"), perhaps as a value of some kind.
 */
export type Need = "named" | "readable" | "complete" | "ordered" | "numeric";
export type Use = { path: string[]; need: Need };

export const notANumber: string =
  'which is not a number. Write a number, or null for a gap. For text, use the type "nominal".';
const infinite =
  'which has no place on a scale. Look for a division by zero, or for an "extent" of bins that leaves the row out.';
const maxRowLength = 200;

/** Stands for text that Vega could not parse. It is a fault only if the chart then uses it. */
export class Unreadable {
  constructor(
    readonly given: unknown,
    readonly reason: string,
  ) {}

  toJSON(): unknown {
    return this.given;
  }
}

export function checkField(rows: Row[], { path, need }: Use): void {
  const [name, key, outer] = [path.join("."), path.at(-1) ?? "", path.slice(0, -1)];
  const holderOf = (row: Row) => (outer.length === 0 ? row : valueAt(row, outer));
  const lacking = rows.filter((row) => holderOf(row) !== null && !(key in Object(holderOf(row))));
  if (lacking.length > 0 && lacking.length === rows.length) {
    const hint = didYouMean(name, [...new Set(rows.flatMap(Object.keys))]);
    throw new Error(`The field "${name}" is not in the data.${hint}`);
  }
  if (need === "named") return;
  if (lacking[0] && need !== "readable") {
    throw new Error(`The row ${describe(lacking[0])} has no "${name}". Write null for a gap.`);
  }
  for (const row of rows) {
    const holder = Object(holderOf(row));
    const value = holder[key];
    if (value instanceof Unreadable) refuse(row, path, value.reason);
    // Vega's mean of no values is undefined, and it would read "" as 0. Both stand for null.
    const isNull = value === undefined ? key in holder : need === "numeric" && isGap(value);
    if (isNull) holder[key] = null;
    else if (need === "numeric" && value !== undefined) {
      if (Math.abs(value) === Infinity) refuse(row, path, infinite);
      if (Array.isArray(value) || Number.isNaN(Number(value))) refuse(row, path, notANumber);
    }
  }
  if (need === "ordered") checkOrder(rows, path);
}

/** Vega compares text by its letters, so the larger of "950" and "1200" would be "950". */
function checkOrder(rows: Row[], path: string[]): void {
  let first: string | undefined;
  for (const row of rows) {
    const value = valueAt(row, path);
    if (typeof value !== "string" || !/^-?\d[\d,.]*$/.test(value)) continue;
    first ??= value;
    if (value < first === Number(value) < Number(first)) continue;
    refuse(row, path, "which is text, so it would be compared letter by letter. Write a number.");
  }
}

/** A field inside a null, as after a lookup that found nothing, is null too. */
export function valueAt(row: Row, path: string[]): unknown {
  return path.reduce<unknown>((outer, key) => (outer === null ? null : Object(outer)[key]), row);
}

export function refuse(row: Row, path: string[], reason: string): never {
  const value = valueAt(row, path);
  const shown = typeof value === "number" ? value : JSON.stringify(value);
  throw new Error(`In the row ${describe(row)}, "${path.join(".")}" is ${shown}, ${reason}`);
}

function describe({ _vgsid_, ...row }: Row): string {
  const text = JSON.stringify(row, (_, value: unknown) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
  return text.length > maxRowLength ? `${text.slice(0, maxRowLength)}…` : text;
}
