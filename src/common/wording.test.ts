import { expect, test } from "vitest";
import { didYouMean } from "./wording.ts";

test.each([
  ["tabels", ' Did you mean "tables"?'],
  ["look", ' Did you mean "lookup"?'],
  ["Reserve", ' Did you mean "reserve"?'],
  ["cancel", " Choose from: tables, reserve, lookup."],
])("%s", (given, hint) => {
  expect(didYouMean(given, ["tables", "reserve", "lookup"])).toBe(hint);
});
