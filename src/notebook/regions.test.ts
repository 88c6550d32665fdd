import { expect, test } from "vitest";
import { extractRegion, parseRegionTarget } from "./regions.ts";

const source = `function f() {
  // #region outer
  if (a) {
    //#region outer-inner
    b();
    //#endregion
  }
  // #endregion outer
}
-- #region sql
SELECT 1;
-- #endregion
/* #region open */`;
const region = (name) => extractRegion(source, parseRegionTarget(`x.ts#${name}`));

test("a region is unindented, and loses the markers inside it", () => {
  expect(["outer", "outer-inner", "sql"].map(region)).toEqual([
    "if (a) {\n  b();\n}",
    "b();",
    "SELECT 1;",
  ]);
});

test("a region without an end is an error", () => {
  expect(() => region("open")).toThrow('has no "#endregion"');
});

test.each([
  "#region-map { color: red }",
  "#region: eu-west-1",
  "#region { color: red }",
  "#region a,",
  "#region",
  "#region = 'eu';",
  "// #region = 'eu';",
  "# #region: eu-west-1",
  "#endregion-note {}",
])("%s is a line of the file, and no marker", (line) => {
  expect(extractRegion(`a\n${line}\nb`, { path: "x" })).toBe(`a\n${line}\nb`);
  const marked = `/* #region r */\n${line}\n/* #endregion*/\nb`;
  expect(extractRegion(marked, { path: "x", name: "r" })).toBe(line);
});

test("a marker needs no comment sign, as in C# and Python", () => {
  const text = "#region a\n#region b c\n#region = 1\n#endregion\n#endregion a";
  expect(extractRegion(text, { path: "x", name: "a" })).toBe("#region = 1");
  expect(() => extractRegion("#region a", { path: "x", name: "a" })).toThrow('no "#endregion"');
});
