import { expect, test } from "vitest";
import { setSession } from "./session.ts";
import { table } from "./table.ts";

let shown;
setSession({
  emit(output) {
    shown = output;
  },
});

test("an object with a text and other keys is data, not a rich cell", () => {
  table([{ data: { text: "hi", user: "b" }, rich: { text: "hi", tone: "green" } }]);
  expect(shown.rows).toEqual([
    [
      { text: '{ text: "hi", user: "b" }', code: true },
      { text: "hi", tone: "green" },
    ],
  ]);
});

test("columns with whole numbers as keys need a Map, which keeps their order", () => {
  const rows = [{ name: "x", 2024: 1, 2023: 2 }];
  expect(() => table(rows, { columns: { name: "N", 2024: "a" } })).toThrow("new Map(");
  table(rows, {
    columns: new Map([
      ["name", "N"],
      [2024, "a"],
      ["2023", "b"],
    ]),
  });
  expect(shown).toMatchObject({ columns: ["N", "a", "b"], rows: [["x", 1, 2]] });
});

test("a format needs a column, with numbers in it", () => {
  expect(() => table([{ share: 1 }], { formats: { shar: "%" } })).toThrow('Did you mean "share"?');
  expect(() => table([{ n: "0.25" }], { formats: { n: "%" } })).toThrow('has the text "0.25"');
  table([{ name: "a", n: 1200n }], { formats: { n: ",d" } });
  expect(shown).toMatchObject({ rows: [["a", 1200]], formats: [null, ",d"] });
});

test.each([
  [{ text: "Not found", code: 404 }, '{ text: "Not found", code: 404 }'],
  [{ text: "Gone", code: "ENOENT" }, '{ text: "Gone", code: "ENOENT" }'],
  [{ text: "a", title: 7 }, '{ text: "a", title: 7 }'],
  [{ text: "a", href: ["b"] }, '{ text: "a", href: ["b"] }'],
  [{ text: "a", tone: 440 }, '{ text: "a", tone: 440 }'],
])("%o has a rich cell's keys but not its types, so it is data", (cell, text) => {
  table([{ cell }]);
  expect(shown.rows).toEqual([[{ text, code: true }]]);
});
