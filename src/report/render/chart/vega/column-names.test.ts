import { expect, test } from "vitest";
import { drawChart } from "../draw-chart.ts";

const q = (field, rest = {}) => ({ field, type: "quantitative", ...rest });
const k = { field: "k" };
const charts = {
  points: (n) => ({ mark: "point", encoding: { x: q(n), y: k, tooltip: [q(n)] } }),
  "a line": (n) => ({ mark: "line", encoding: { x: q(n), y: q("i") } }),
  "stacked bars": (n) => ({ mark: "bar", encoding: { x: q(n), y: k } }),
  means: (n) => ({ mark: "bar", encoding: { x: q(n, { aggregate: "mean" }), y: k } }),
  bins: (n) => ({ mark: "bar", encoding: { x: q(n, { bin: true }), y: { aggregate: "count" } } }),
  colours: (n) => ({ mark: "line", encoding: { x: q("i"), y: k, color: { field: n } } }),
  panels: (n) => ({ mark: "point", encoding: { x: q("i"), row: { field: n } } }),
  "a sort": (n) => ({
    mark: "point",
    encoding: { y: { ...k, sort: { field: n, order: "descending" } } },
  }),
  "a repeat": (n) => ({
    repeat: [n],
    spec: { mark: "point", encoding: { x: q({ repeat: "repeat" }) } },
  }),
  "a filter": (n) => ({
    transform: [{ filter: { field: n, gt: 3 } }],
    mark: "point",
    encoding: { y: k },
  }),
  "a fold": (n) => ({
    transform: [{ fold: [n] }],
    mark: "point",
    encoding: { x: q("value"), y: { field: "key" } },
  }),
};

/** The marks and texts of a chart, with the column's name replaced by a plain one. */
async function drawn(chartOf, name) {
  const values = [2, 7, 4].map((n, i) => ({ i, k: "aab"[i], [name]: n }));
  const config = { view: { continuousWidth: 200 } };
  const svg = await drawChart({ data: { values }, config, ...chartOf(name) });
  return svg.replaceAll(name, "plain").match(/(?<=role-mark[^>]*>).*?<\/g>|>[^<]+<\/text>/g);
}

const names = ["p99.9", "No. of parts", "Owner's share", "mass [kg]"];
test.each(names.flatMap((name) => Object.keys(charts).map((kind) => [name, kind])))(
  "the column %s is drawn in %s like any other",
  async (name, kind) => {
    expect(await drawn(charts[kind], name)).toEqual(await drawn(charts[kind], "plain"));
  },
);

test("a column of a CSV text is found too, and a backslash still works", async () => {
  const data = { values: 'k,"p99.9"\na,5', format: { type: "csv" } };
  expect(await drawChart({ data, ...charts.points("p99.9") })).toContain(">p99.9<");
  expect(await drawChart({ data, ...charts.points("p99\\.9") })).toContain("<title>p99.9: 5<");
});

test.each(["boxplot", "errorbar"])("a %s takes a dot, and names an apostrophe", async (mark) => {
  const summary = (n) => ({ mark, encoding: { x: q(n) } });
  expect(await drawn(summary, "p99.9")).toEqual(await drawn(summary, "plain"));
  await expect(drawn(summary, "Owner's share")).rejects.toThrow(/"Owner's share". Rename/);
});
