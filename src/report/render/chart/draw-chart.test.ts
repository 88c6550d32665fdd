import { expect, test } from "vitest";
import { attributesIn, notebook, project } from "../../testing/project.ts";
import { drawChart } from "./draw-chart.ts";

const data = {
  values: [1, 2, 3].map((cut) => ({ cut, effects: cut * 2, by: { name: "a" }, kind: "k" })),
};
const q = (field) => ({ field, type: "quantitative" });
const points = (x, rest = {}) => ({ data, mark: "point", encoding: { x: q(x) }, ...rest });

test.each([
  ["a nested field", { data, mark: "point", encoding: { x: { field: "by.name" } } }],
  ["a count", { data, mark: "bar", encoding: { x: { aggregate: "count", stack: "zero" } } }],
  ["a calculation", points("twice", { transform: [{ calculate: "2 * datum.cut", as: "twice" }] })],
  ["a fold", points("value", { transform: [{ fold: ["cut", "effects"] }] })],
  ["a pivot", points("k", { transform: [{ pivot: "kind", value: "cut" }] })],
  ["a window", points("n", { transform: [{ window: [{ op: "rank", as: "n" }] }] })],
  ["a sequence", points("t", { data: { sequence: { start: 0, stop: 3, as: "t" } } })],
  ["CSV", points("a", { data: { values: "a\n1\n2", format: { type: "csv" } } })],
  ["layers", { data, encoding: { x: q("cut") }, layer: [{ mark: "point" }, { mark: "rule" }] }],
  ["an empty layer", { layer: [points("cut"), points("cut", { data: { values: [] } })] }],
  ["a count of text", points("cut", { encoding: { x: { ...q("kind"), aggregate: "distinct" } } })],
  [
    "a quoted name",
    points("n", {
      data: { values: [{ "a.b": 1, n: "2" }] },
      transform: [{ filter: "datum['a.b']" }],
    }),
  ],
  [
    "facets",
    { data, facet: { field: "kind" }, spec: { mark: "point", encoding: { x: q("cut") } } },
  ],
  [
    "a repeat",
    { data, repeat: ["cut"], spec: { mark: "point", encoding: { x: q({ repeat: "repeat" }) } } },
  ],
])("draws %s", async (_, spec) => {
  expect(await drawChart(spec)).toMatch(/role-mark[^>]*><(path|line) /);
});

test.each([
  [points("efects"), 'The field "efects" is not in the data. Did you mean "effects"?'],
  [points("cut", { transform: [{ filter: "datum['zz'] > 0" }] }), 'The field "zz"'],
  [
    {
      data: { values: [{ year: 2020 }] },
      mark: "point",
      encoding: { x: { field: "year", type: "temporal" } },
    },
    "2020 would be read as milliseconds",
  ],
  [points("kind"), '"kind" is "k", which is not a number.'],
  [points("cut", { encoding: { x: { field: "kind", type: "temporal" } } }), "which is not a date"],
  [{ data, mark: "bar", encodings: {} }, 'Unknown property "encodings". Did you mean "encoding"?'],
  [
    { data: { sequence: { start: 0, stop: 200_001 } }, mark: "point" },
    "more marks than the limit of 200,000",
  ],
  [
    {
      data: { sequence: { start: 0, stop: 300 } },
      mark: { type: "point", description: "x".repeat(1e5) },
    },
    "larger than the limit of 20 MB",
  ],
  [points("by.nmae"), 'The field "by.nmae"'],
  [points("cut", { transform: [{ filter: "datum.cat > 1" }] }), 'The field "cat"'],
  [
    points("cut", { transform: [{ aggregate: [{ op: "sum", field: "cut", as: "all" }] }] }),
    'The field "cut"',
  ],
  [{ data, layer: [points("cut", { data: { values: [{ other: 1 }] } })] }, 'The field "cut"'],
  [points("cut", { data: { url: "rows.csv" } }), "The data URL rows.csv would be fetched"],
  [points("cut", { data: { name: "rows" } }), 'names none of "datasets"'],
  [points("cut", { data: { values: [] } }), "no rows"],
  [points("cut", { mark: "bars" }), 'There is no mark "bars". Did you mean "bar"?'],
  [points("cut", { encoding: { colour: q("cut") } }), "colour"],
  [
    points("cut", { encoding: { x: { ...q("cut"), scael: {} } } }),
    'Unknown encoding.x property "scael". Did you mean "scale"?',
  ],
  [
    { data, layer: [{ mark: "point", encoding: { x: { ...q("cut"), scale: { zeor: false } } } }] },
    "Unknown encoding.x.scale property",
  ],
  [points("cut", { encoding: { tooltip: [{ field: "cut", agregate: "sum" }] } }), '"aggregate"?'],
  [points("cut", { encoding: { x: { ...q("cut"), stack: "normalise" } } }), '"normalize"?'],
  [points("cut", { mark: { type: "line", interpolte: "step" } }), '"interpolate"?'],
  [
    points("cut", { transform: [{ window: [{ op: "rank", as: "n" }], groupBy: ["kind"] }] }),
    '"groupby"?',
  ],
])("refuses what Vega would draw empty or wrong: %#", async (spec, message) => {
  await expect(drawChart(spec)).rejects.toThrow(message);
});

test("text on a heat map is black or white, and a legend of sizes follows the page", async () => {
  const layer = [
    { mark: "rect", encoding: { color: q("cut") } },
    { mark: "text", encoding: { text: q("effects") } },
  ];
  const heat = await drawChart({ data, layer, encoding: { x: { field: "cut" } } });
  expect(heat).toMatch(/fill="#000"[^>]*>2<.*fill="#fff"[^>]*>6</);
  for (const mark of ["circle", "point"]) {
    const encoding = { size: q("cut"), color: { field: "kind" } };
    expect(await drawChart({ data, mark, encoding })).not.toMatch(/"(black|#000)"/);
  }
});

test("random intervals are the same every time", async () => {
  const spec = points("cut", { mark: { type: "errorbar", extent: "ci" } });
  expect(await drawChart(spec)).toBe(await drawChart(spec));
});

test("two clipped charts share no id", async () => {
  const call = `chart(${JSON.stringify(points("cut", { mark: { type: "point", clip: true } }))});`;
  const { html } = await project(notebook(`${call}\n${call}`)).build();
  const clips = attributesIn(html, "clip-path").map((value) => value.slice("url(#".length, -1));
  expect(new Set(clips).size).toBe(2);
  expect(attributesIn(html, "id")).toEqual(expect.arrayContaining(clips));
});

test("a chart's error is at the line of its call", async () => {
  const failure = await project(notebook(`\nchart(${JSON.stringify(points("cat"))});`)).failure();
  expect(failure).toMatch(/^1-a\.md:4:1: In this chart: The field "cat"/);
});
