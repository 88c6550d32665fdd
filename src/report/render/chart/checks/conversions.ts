import type { Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import { pathsIn } from "./expressions.ts";
import { locate, notANumber, Unreadable } from "./field-use.ts";

export type Watcher = (rows: Row[]) => void;

/** How Vega-Lite parses a field, or copies a nested one to the top of its row. */
const conversion =
  /^(?:(to[A-Z]\w+|timeParse|utcParse)\()?(?:datum(?:\["(?:\\.|[^"\\])*"\])+(?: && )?)+(?:,'.*')?\)?$/;

const notADate = 'which is not a date. Write it as "2020-12-31", or null for a gap.';
const dayOrMonth = 'which may start with the day or with the month. Write it as "2020-12-31".';

/**
 * When Vega converts a field, a missing field or unreadable text becomes null, which hides the
 * fault. These two watchers run before and after the conversion, and mark such a value for the step
 * that uses the field. They do not throw, because the author may filter the row out first.
 */
export function aroundConversion({ type, expr, as }: Step): [Watcher, Watcher] | undefined {
  const match = type === "formula" ? conversion.exec(String(expr)) : null;
  const path = match && pathsIn(String(expr)).find((each) => each.join(".") === as);
  if (!match || !path) return undefined;
  const [field, converter = ""] = [String(as), match[1]];
  let given: unknown[] = [];
  const before: Watcher = (rows) => {
    given = rows.map((row) => {
      const { holder, key } = locate(row, path);
      if (key in holder || !(field in row)) return holder[key];
      return new Unreadable(row[field], 'but a dot in a name must be written as "\\\\.".');
    });
  };
  const after: Watcher = (rows) => {
    const areYears = converter === "toDate" && given.every((value) => !value || isYear(value));
    const isMonthFirst = given.some((value) => Number(dayAndMonth(value)[1]) > 12);
    for (const [index, row] of rows.entries()) {
      const [was, is] = [given[index], row[field]];
      if (was === undefined) delete row[field];
      else if (was === null || was === "" || was instanceof Unreadable) row[field] = was || null;
      else if (areYears && isYear(was)) row[field] = new Unreadable(was, yearAsNumber(was));
      else if (is === null || Number.isNaN(is) || (converter === "toDate" && isFalseDate(was))) {
        row[field] = new Unreadable(was, converter === "toNumber" ? notANumber : notADate);
      } else if (converter === "toDate" && !isMonthFirst && new Set(dayAndMonth(was)).size > 1) {
        row[field] = new Unreadable(was, dayOrMonth);
      }
    }
  };
  return [before, after];
}

/** JavaScript reads "week 1" as January 2001, and 30 February as a day in March. */
function isFalseDate(value: unknown): boolean {
  if (typeof value !== "string") return false;
  const [isoDay, day] = /^\d{4}-\d\d-(\d\d)/.exec(value) ?? [];
  if (isoDay) return new Date(isoDay).getUTCDate() !== Number(day);
  return !/\d{4}|\d\D+\d+\D+\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i.test(value);
}

/** The first two numbers of a date such as 01/02/2020. JavaScript takes the first for the month. */
function dayAndMonth(value: unknown): number[] {
  return (/^(\d\d?)[./-](\d\d?)[./-]\d\d/.exec(String(value)) ?? []).slice(1).map(Number);
}

function isYear(value: unknown): boolean {
  return typeof value === "number" && /^\d{4}$/.test(String(value));
}

function yearAsNumber(year: unknown): string {
  return `but as a date, ${year} would be read as milliseconds. Write "${year}", or use the type "ordinal".`;
}
