import { expect, test } from "vitest";
import { plainJson } from "./plain-json.ts";

test.each([
  [Number.NaN, "NaN"],
  [new Date("soon"), "an invalid Date"],
])("the row that holds %s is named", (y, name) => {
  const spec = { data: { values: [{ y: 1 }, { y }] } };
  expect(() => plainJson(spec, "It")).toThrow(`has ${name} at "data.values[1].y".`);
});

test("dates and gaps are kept", () => {
  expect(plainJson([new Date(0), null], "It")).toEqual(["1970-01-01T00:00:00.000Z", null]);
});
