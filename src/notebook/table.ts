import { didYouMean } from "../common/wording.ts";
import { type MathText, mathIn } from "./math.ts";
import { placementOf, requireText } from "./options.ts";
import { type Placement, type RichCell, type TableCell, tones } from "./outputs.ts";
import { session } from "./session.ts";
import { encode } from "./values/encode.ts";
import { formatValue } from "./values/format.ts";

type Heading = string | MathText;

export interface TableOptions extends Placement {
  /** Maps the rows' keys to headings, and so chooses and orders the columns. Keys such as 2024 need a `Map`. */
  columns?: Readonly<Record<string, Heading>> | ReadonlyMap<string | number, Heading>;
  /** Makes the first column the heading of each row. */
  rowHeaders?: boolean;
  /** Maps the rows' keys to Vega-Lite's number formats, such as `".1%"`, `",d"` or `".2f"`. */
  formats?: Readonly<Record<string, string>>;
}

/** Shows one row for each object. A cell is a plain value or a `RichCell`. */
export function table(rows: readonly unknown[], options: TableOptions = {}): void {
  const placement = placementOf(options, ["columns", "rowHeaders", "formats"]);
  if (!Array.isArray(rows)) throw new Error("table() takes an array of rows. Is an await missing?");
  const records = Array.from(rows, toRecord);
  const keys = new Set(records.flatMap((record) => [...record.keys()]));
  const columns = chooseColumns(keys, options.columns);
  const formats = columns.map(([key]) => new Map(Object.entries(options.formats ?? {})).get(key));
  const cells = records.map((record) =>
    columns.map(([key], index) => toCell(record.get(key), formats[index] !== undefined)),
  );
  checkFormats(options.formats ?? {}, columns, cells);
  session().emit({
    kind: "table",
    ...placement,
    math: mathIn({ ...columns.map(([, heading]) => heading), caption: options.caption }),
    columns: columns.map(([, heading]) => String(heading)),
    rows: cells,
    rowHeaders: options.rowHeaders || undefined,
    formats: formats.some(Boolean) ? formats.map((format) => format ?? null) : undefined,
  });
}

function toRecord(row: unknown, index: number): Map<string, unknown> {
  if (row instanceof Map) return new Map([...row].map(([key, value]) => [String(key), value]));
  if (row instanceof Promise)
    throw new Error(`Row ${index + 1} is a promise. Is an await missing?`);
  if (typeof row !== "object" || row === null) {
    throw new Error(`Row ${index + 1} is ${formatValue(encode(row))}; each row must be an object.`);
  }
  return new Map(Object.entries(row));
}

function chooseColumns(keys: Set<string>, chosen: TableOptions["columns"]): [string, Heading][] {
  if (chosen === undefined) return [...keys].map((key) => [key, key]);
  const entries = chosen instanceof Map ? [...chosen] : Object.entries(chosen);
  const columns = entries.map(([key, heading]): [string, Heading] => [String(key), heading]);
  // An object lists such keys first and in ascending order, however they were written.
  const [moved] = columns.find(([key]) => /^(0|[1-9]\d*)$/.test(key)) ?? [];
  if (moved && columns.length > 1 && !(chosen instanceof Map)) {
    throw new Error(
      `JavaScript moves a key such as ${moved} to the front of an object, which would reorder the columns. Give "columns" as new Map([["${moved}", "Heading"], …]).`,
    );
  }
  for (const [key] of columns) {
    if (keys.size > 0 && !keys.has(key)) {
      throw new Error(`No row has the column "${key}".${didYouMean(key, [...keys])}`);
    }
  }
  return columns;
}

function checkFormats(formats: object, columns: [string, Heading][], rows: TableCell[][]): void {
  const keys = columns.map(([key]) => key);
  for (const [key, format] of Object.entries(formats)) {
    requireText(`The format of "${key}"`, format);
    if (rows.length === 0) continue;
    if (!keys.includes(key)) {
      throw new Error(`"formats" names "${key}", which is not a column.${didYouMean(key, keys)}`);
    }
    const values = rows.map((row) => row[keys.indexOf(key)]).map(textOf);
    // A word such as "none" is fine among numbers. But a number given as text would not be
    // formatted.
    const text = values.find((value) => typeof value === "string" && /^-?\d/.test(value));
    if (text !== undefined && !values.some((value) => typeof value === "number")) {
      throw new Error(`A format needs numbers, but the column "${key}" has the text "${text}".`);
    }
  }
}

function textOf(cell: TableCell | undefined): unknown {
  return typeof cell === "object" && cell !== null ? cell.text : cell;
}

function toCell(value: unknown, hasFormat: boolean): TableCell {
  if (value === undefined) return "";
  if (hasFormat && typeof value === "bigint" && Number.isSafeInteger(Number(value))) {
    return Number(value);
  }
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (isRichCell(value)) return toRichCell(value);
  return { text: formatValue(encode(value)), code: true };
}

const richCellOptions = new Map(
  Object.entries({ tone: "string", href: "string", title: "string", code: "boolean" }),
);

/** With any other key, or with a value of another type such as `code: 404`, an object is data. */
function isRichCell(value: unknown): value is RichCell {
  const fits = ([key, given]: [string, unknown]): boolean =>
    key === "text" ||
    (richCellOptions.has(key) &&
      (given === undefined || given === null || typeof given === richCellOptions.get(key)));
  return "text" in Object(value) && Object.entries(Object(value)).every(fits);
}

function toRichCell(cell: RichCell): RichCell {
  const { text, tone, href, code, title } = cell;
  if (tone !== undefined && !tones.includes(tone)) {
    throw new Error(`Unknown tone "${tone}".${didYouMean(String(tone), tones)}`);
  }
  if (text === undefined || typeof text === "object") {
    throw new Error(`A cell's "text" must be a string or a number.`);
  }
  return { text: Number.isFinite(text) ? text : String(text), tone, href, code, title };
}
