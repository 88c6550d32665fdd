import { expect, test } from "vitest";
import { drawChart } from "./draw-chart.ts";

const q = (field, rest = {}) => ({ field, type: "quantitative", ...rest });
const textsIn = (svg) => Array.from(svg.matchAll(/>([^<]+)<\/text>/g), ([, text]) => text);
const rows = [3, 5, 6, 9].map((v, i) => ({ v, i, day: `2021-0${v}-15` }));
const gap = { v: null, i: 2, day: null };
const count = { mark: "bar", encoding: { x: { aggregate: "count" } } };
const filtered = (filter) => ({ transform: [{ filter }], ...count });
const plot = (step, x, y) => ({ transform: [step], mark: "line", encoding: { x: q(x), y: q(y) } });

test.each([
  ["a comparison", filtered("datum.v < 6")],
  ["a negated comparison", filtered("!(datum.v >= 6)")],
  ["a negated pair of comparisons", filtered("!(datum.v > 6 || datum.i > 9)")],
  ["a function", filtered("max(datum.v, 1) < 6")],
  ["the month of a date", filtered("month(datum.day) < 5")],
  ["a field predicate", filtered({ field: "v", lte: 5 })],
  ["a negated predicate", filtered({ not: { field: "v", gt: 5 } })],
  ["a range", filtered({ field: "v", range: [-1, 5] })],
  ["a predicate with a time unit", filtered({ field: "day", timeUnit: "month", lt: 6 })],
  ["a density", plot({ density: "v", extent: [-5, 12] }, "value", "density")],
  ["quantiles", plot({ quantile: "v", step: 0.25 }, "prob", "value")],
  ["a regression", plot({ regression: "v", on: "i" }, "i", "v")],
  ["a loess", plot({ loess: "i", on: "v" }, "v", "i")],
  [
    "the two smallest by rank",
    {
      transform: [
        { window: [{ op: "rank", as: "r" }], sort: [{ field: "v" }] },
        { filter: "datum.r <= 2" },
      ],
      mark: "point",
      encoding: { x: q("i"), y: q("r") },
    },
  ],
  ["a mean", { mark: "bar", encoding: { x: q("v", { aggregate: "mean" }) } }],
  ["a box plot", { mark: "boxplot", encoding: { x: q("v") } }],
  ["a histogram", { mark: "bar", encoding: { x: q("v", { bin: true }), y: count.encoding.x } }],
  ["a time axis", { mark: "bar", encoding: { x: { field: "day", timeUnit: "month" }, y: q("i") } }],
  ["a map", { mark: "point", encoding: { longitude: q("v"), latitude: q("i") } }],
])("%s is drawn as if the row with null were not there", async (_, spec) => {
  const expected = await drawChart({ data: { values: rows }, ...spec });
  expect(await drawChart({ data: { values: [...rows, gap] }, ...spec })).toBe(expected);
});

test.each([
  ["datum.v < 6 ? 'low' : 'high'", "–"],
  ["if(datum.v < 6, 'low', 'high')", "–"],
  ["datum.v < 6 || datum.i === 2 ? 'yes' : 'no'", "yes"],
  ["datum.v < 6 && datum.i === 0 ? 'yes' : 'no'", "no"],
  ["datum.v && datum.v < 6 ? 'yes' : 'no'", "no"],
  ["isValid(datum.v) ? datum.v : 'none'", "none"],
  ["!datum.v ? 'none' : 'some'", "none"],
  ["'NaN and null, ' + round(datum.v)", "NaN and null, –"],
  ["'in ' + timeFormat(datum.day, '%B')", "in –"],
  ["upper(datum.day)", "–"],
  ["'' + [{ n: -datum.i, 'm': 1 }][0].n + (datum.i - -1) + test(/\\d/, '1')", "-23true"],
])("for a null, %s is written as %s", async (calculate, text) => {
  const transform = [{ calculate, as: "out" }];
  const encoding = { text: { field: "out" } };
  const svg = await drawChart({ data: { values: [gap] }, transform, mark: "text", encoding });
  expect(textsIn(svg)).toEqual([text]);
});

const month = { field: "day", timeUnit: "month", type: "ordinal" };
test.each([
  ["an axis", { y: month }],
  ["a legend", { color: month }],
  ["a header", { row: month }],
  ["a label", { text: month }],
  ["an axis of numbers", { y: { field: "v", type: "ordinal", axis: { format: "d" } } }],
])("null is a dash in %s", async (_, encoding) => {
  const mark = encoding.text ? "text" : "point";
  const texts = textsIn(await drawChart({ data: { values: [...rows, gap] }, mark, encoding }));
  expect(texts).toContain("–");
  expect(texts.filter((text) => /^(Jan|0$|null)/.test(text))).toEqual([]);
});

test("a bar that ends at null has no length", async () => {
  const encoding = { x: q("i"), x2: { field: "v" } };
  const svg = await drawChart({ data: { values: [rows[0], gap] }, mark: "bar", encoding });
  const widths = Array.from(svg.matchAll(/h(\d+)v[^>]*var\(--blue\)/g), ([, width]) => width);
  expect(widths).toEqual(["420", "0"]);
});

test("an empty text is joined to a number only where it cannot be a gap", async () => {
  const label = (calculate) =>
    drawChart({
      data: { values: [{ sign: "", v: 4 }] },
      transform: [{ calculate, as: "out" }],
      mark: "text",
      encoding: { text: { field: "out" } },
    });
  await expect(label("datum.sign + datum.v")).rejects.toThrow('"sign" is "" in a sum');
  for (const calculate of [
    "'' + datum.sign + datum.v",
    "(datum.v > 5 ? '+' : '') + datum.v",
    "'' + 4",
  ]) {
    expect(textsIn(await label(calculate))).toEqual(["4"]);
  }
});

test.each(["line", "area", "trail"])("a value between two gaps of a %s is a dot", async (mark) => {
  const dotsFor = async (...heights) => {
    const values = heights.map((y, x) => ({ x, y }));
    const svg = await drawChart({ data: { values }, mark, encoding: { x: q("x"), y: q("y") } });
    const dots = /role-lone-value[^>]*>(.*?)<\/g>/.exec(svg)?.[1] ?? "";
    return Array.from(dots.matchAll(/translate\((.*?)\)[^>]*var\(--blue\)/g), ([, at]) => at);
  };
  expect(await dotsFor(1, 2, null, 10, null, 3, 4)).toEqual(["210,0"]);
  expect(await dotsFor(10, null, 2, 3, 4, null, 5)).toEqual(["0,0", "420,110"]);
  expect(await dotsFor(1, 2, null, 3, 4)).toEqual([]);
});

test("the author's specification is left as it was", async () => {
  const values = [{ "a.b": 1 }, { "a.b": "" }];
  const spec = { data: { values }, mark: "point", encoding: { x: q("a.b") } };
  const before = structuredClone(spec);
  await drawChart(spec);
  expect(spec).toEqual(before);
});
