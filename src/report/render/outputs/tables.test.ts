import { expect, test } from "vitest";
import { cell, notebook, project, textAt } from "../../testing/project.ts";
import { decimalPadding, numberWriter } from "./table-numbers.ts";

test.each([
  [464.32639999999986, "≈464.3264"],
  [0.1 + 0.2, "≈0.3"],
  [-1 / 3, "≈-0.3333333"],
  [123456789 + 1 / 3, "≈123456789.33"],
  [1700000000.123, "1700000000.123"],
  [Number.MAX_SAFE_INTEGER, "9007199254740991"],
])("%d is shown as %s", (value, text) => {
  expect(numberWriter(undefined)(value)).toBe(text);
});

test("padding brings the decimal points under each other", () => {
  expect(decimalPadding(["3", "1.5", "10.25"])).toEqual([".00", "0", ""]);
});

test("a table shows formatted numbers, and stores the exact ones", async () => {
  const rows = "[{ share: 0.12345, n: 1e21 }, { share: null, n: 0.1 + 0.2 }]";
  const { html, items } = await project(
    notebook(`table(${rows}, { label: "tbl-a", formats: { share: ".1%" } });`),
  ).build();
  expect(items["table: tbl-a"].rows).toEqual([
    [0.12345, 1e21],
    [null, 0.30000000000000004],
  ]);
  const cells = [...html.matchAll(/<td class="num"[^>]*>(.*?)<\/td>/g)].map(([, text]) => text);
  expect(cells).toEqual(["12.3%", "1e+21", "null", "≈0.3"]);
});

test.each(["percent", ".1z"])("the format %s is refused at its table", async (format) => {
  const report = project(notebook(`table([{ n: 1 }], { formats: { n: "${format}" } });`));
  expect(await report.failure()).toContain(`1-a.md:3:1: "${format}" is not a number format`);
});

test("a claim labels its observed value, and shows its bound", async () => {
  const { html } = await project(
    cell(`import { claim, near } from "lost-reply/notebook";
claim("Half", 0.52, near(0.5, 0.05));
claim("It gets 422", 422, 422);`),
  ).build();
  expect(textAt(html, "data-item", "claim: Half")).toContain("observed 0.52, expected 0.5 ± 0.05");
  expect(html).toMatch(/observed value<\/summary><code>422<\/code><\/details>/);
});
