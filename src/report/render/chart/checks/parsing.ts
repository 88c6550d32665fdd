// Vega parses a missing field as null, and JavaScript makes a date of almost any text.
import { isGap } from "../vega/expressions.ts";
import type { Row } from "../vega/scene.ts";
import { notANumber, Unreadable } from "./values.ts";

/** How Vega-Lite parses a field, or copies a nested one to the top of its row. */
export const parsesField: RegExp =
  /^(?:(to[A-Z]\w+|timeParse|utcParse)\()?((?:datum(?:\["(?:\\.|[^"\\])*"\])+(?: && )?)+)(?:,'.*')?\)?$/;

const notADate = 'which is not a date. Write it as "2020-12-31", or null for a gap.';
const dayOrMonth = 'which may start with the day or with the month. Write it as "2020-12-31".';

/** Each row's field holds the pair `[given, parsed]`. This keeps the parsed value, if it is right. */
export function keepParsed(rows: Row[], field: string, parser: string | undefined): void {
  const pairs = rows.map((row) => row[field] as [unknown, unknown]);
  const areYears = pairs.every(([given]) => !given || isYear(given));
  const isMonthFirst = pairs.some(([given]) => Number(dayAndMonth(given)[1]) > 12);
  const faultOf = (given: unknown, parsed: unknown): string | undefined => {
    if (Number.isNaN(parsed ?? Number.NaN)) return parser === "toNumber" ? notANumber : notADate;
    if (parser !== "toDate") return undefined;
    if (areYears && given) {
      return `but as a date, ${given} would be read as milliseconds. Write "${given}", or use the type "ordinal".`;
    }
    if (typeof given === "string" && isFalseDate(given)) return notADate;
    return !isMonthFirst && new Set(dayAndMonth(given)).size > 1 ? dayOrMonth : undefined;
  };
  for (const row of rows) {
    const [given, parsed] = row[field] as [unknown, unknown];
    const fault = !isGap(given) && faultOf(given, parsed);
    if (given === undefined) delete row[field];
    else row[field] = fault ? new Unreadable(given, fault) : parsed;
  }
}

/** JavaScript reads "week 1" as January 2001, and 30 February as a day in March. */
function isFalseDate(text: string): boolean {
  const [isoDay, day] = /^\d{4}-\d\d-(\d\d)/.exec(text) ?? [];
  if (isoDay) return new Date(isoDay).getUTCDate() !== Number(day);
  return !/\d{4}|\d\D+\d+\D+\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i.test(text);
}

/** The first two numbers of a date such as 01/02/2020. JavaScript takes the first for the month. */
function dayAndMonth(value: unknown): number[] {
  return (/^(\d\d?)[./-](\d\d?)[./-]\d\d/.exec(String(value)) ?? []).slice(1).map(Number);
}

function isYear(value: unknown): boolean {
  return typeof value === "number" && /^\d{4}$/.test(String(value));
}
