import { expect, test } from "vitest";
import { drawChart } from "../draw-chart.ts";

const data = {
  values: [1, 2, 40].map((n, i) => ({ n, ms: n * 3, team: "aab"[i], host: `h${i}` })),
};
const q = (field, rest = {}) => ({ field, type: "quantitative", ...rest });
const [n, ms, team, host] = ["n", "ms", "team", "host"].map((field) => ({ field }));
const totals = { x: q("ms", { aggregate: "sum" }), y: team };
const draw = (mark, encoding, rest = {}) => drawChart({ data, mark, encoding, ...rest });
const withoutTitles = (svg) => svg.replace(/><title>.*?<\/title><\/path>/gs, "/>");

test("a tooltip that would split a total is refused", async () => {
  const message = /The tooltip "host" would split.*"detail"/;
  await expect(draw("bar", { ...totals, tooltip: host })).rejects.toThrow(message);
  const layer = [{ mark: "bar", encoding: { tooltip: [team, host] } }];
  await expect(drawChart({ data, encoding: totals, layer })).rejects.toThrow(message);
});

test("a tooltip that would merge rows is refused", async () => {
  const encoding = { x: q("ms"), y: team, tooltip: { aggregate: "count" } };
  await expect(draw("bar", encoding)).rejects.toThrow(/tooltip.*would merge/);
});

test.each([
  [totals, { ...n, aggregate: "mean" }],
  [totals, [team, totals.x]],
  [{ ...totals, detail: host }, host],
  [{ x: q("ms"), y: team }, host],
])("any other tooltip leaves the drawing as it is: %#", async (encoding, tooltip) => {
  const svg = await draw("bar", { ...encoding, tooltip });
  expect(svg).toContain("<title>");
  expect(withoutTitles(svg)).toBe(await draw("bar", encoding));
});

test.each([
  ["bar", { x: host }, "y"],
  ["line", { x: q("n") }, "y"],
  ["line", { y: q("n") }, "x"],
  ["point", { y: host }, "x"],
])("numbers need a type in a %s with %j", async (mark, others, channel) => {
  await expect(draw(mark, { ...others, [channel]: ms })).rejects.toThrow(
    /"ms" is 3, but the field has no "type". Write "quantitative"/,
  );
  for (const type of ["quantitative", "ordinal"]) {
    expect(await draw(mark, { ...others, [channel]: { ...ms, type } })).toContain("role-mark");
  }
});

test("numbers at the base of bars need no type", async () => {
  expect(await draw("bar", { x: n, y: q("ms") })).toContain(">40<");
});

test.each([
  { value: 2, bind: { input: "range", min: 0, max: 9 } },
  { value: 2, bind: { element: "#least" } },
  { select: { type: "point", fields: ["n"] }, bind: { n: { input: "select", options: [1] } } },
])("a control is refused: %#", async ({ bind, ...param }) => {
  const withParam = (rest) =>
    draw("point", { x: q("n") }, { params: [{ name: "least", ...param, ...rest }] });
  await expect(withParam({ bind })).rejects.toThrow(/control of "least".*Remove its "bind"/);
  expect(await withParam({})).toContain("role-mark");
});
