import { expect, test } from "vitest";
import { drawChart } from "../draw-chart.ts";

const q = (field, rest = {}) => ({ field, type: "quantitative", ...rest });
const k = { field: "k" };
/** Three bars. `middle` is the rest of the second row. */
const bars = (middle, y = {}, rest = {}) => ({
  data: {
    values: [
      { k: "a", ms: 950 },
      { k: "b", ...middle },
      { k: "c", ms: 800 },
    ],
  },
  mark: "bar",
  encoding: { x: k, y: q("ms", y) },
  ...rest,
});
const encoded = (encoding, mark = "point", middle = { ms: 5 }) => {
  const spec = bars(middle);
  return { ...spec, mark, encoding: { ...spec.encoding, ...encoding } };
};
const days = (second, rest = {}, data = {}) => ({
  data: {
    values: [
      { day: "2020-01-01", n: 1 },
      { ...second, n: 2 },
    ],
    ...data,
  },
  mark: "point",
  encoding: { x: { field: "day", type: "temporal" }, y: q("n") },
  ...rest,
});
const text = { ms: "1,200" };
const log = { scale: { type: "log" } };
const step = (transform) => ({ transform: [transform] });
const marksIn = (svg) =>
  /role-mark[^>]*>(.*?)<\/g>/.exec(svg)[1].match(/<(path|line|text) /g).length;

const unreadable = [
  ["a bar", {}, {}],
  ["a point", {}, { mark: "point" }],
  ["a line", {}, { mark: "line" }],
  ["an area", {}, { mark: "area" }],
  ["a box plot", {}, { mark: "boxplot" }],
  ["a mean", { aggregate: "mean" }, {}],
  ["a maximum", { aggregate: "max" }, {}],
  ["bins", { bin: true }, { mark: "point" }],
  ["a running sum", {}, step({ window: [{ op: "sum", field: "ms", as: "ms" }] })],
  ["a pie", {}, { mark: "arc", encoding: { theta: q("ms") } }],
  ["a colour", {}, { mark: "rect", encoding: { x: k, color: q("ms") } }],
  ["a label", {}, { mark: "text", encoding: { x: k, text: q("ms") } }],
  ["a filter", {}, step({ filter: { field: "ms", gt: 1 } })],
  ["a comparison", {}, step({ filter: "datum.ms > 1" })],
];

test.each(unreadable)("text that is no number is named in %s", async (_, y, rest) => {
  await expect(drawChart(bars(text, y, rest))).rejects.toThrow(
    /^In the row \{"k":"b".*"ms" is "1,200", which is not a number/,
  );
});

test.each(unreadable)("a row without the field is named in %s", async (_, y, rest) => {
  await expect(drawChart(bars({}, y, rest))).rejects.toThrow(/^The row \{"k":"b".* has no "ms"/);
});

test.each(unreadable)("null is a gap in %s", async (_, y, rest) => {
  expect(await drawChart(bars({ ms: null }, y, rest))).toContain("role-mark");
});

test.each([
  ["zero on a log scale", bars({ ms: 0 }, log, { mark: "line" }), /"k":"b".*log scale.*symlog/],
  ["a negative one", bars({ ms: -1 }, log, { mark: "point" }), /"k":"b".*log scale/],
  ["bars on a log scale", bars({ ms: 5 }, log), /log scale.*"stack": null/],
  ["a short domain", bars({ ms: 2000 }, { scale: { domain: [0, 1000] } }), /"k":"b".*outside/],
  [
    "a missing band",
    encoded({ x: { ...k, scale: { domain: ["a", "c"] } } }),
    /"b", which is not in/,
  ],
  [
    "a missing colour",
    encoded({ color: { ...k, scale: { domain: ["a"] } } }),
    /"b", which is not in/,
  ],
  [
    "short bins",
    bars({ ms: 5000 }, { bin: { extent: [0, 1000] } }, { mark: "point" }),
    /"k":"b".*extent/,
  ],
  [
    "0 / 0",
    bars({ ms: 0 }, {}, step({ calculate: "datum.ms / datum.ms", as: "ms" })),
    /"k":"b".* is NaN/,
  ],
  ["an unreadable date", days({ day: "31/12/2020" }), /"31\/12\/2020", which is not a date/],
  ["text that only ends in a number", days({ day: "week 1" }), /"week 1", which is not a date/],
  ["a day that does not exist", days({ day: "2021-02-30" }), /"2021-02-30", which is not a date/],
  ["a list for a number", bars({ ms: [] }), /is \[\], which is not a number/],
  [
    "a negative slice",
    bars({ ms: -1 }, {}, { mark: "arc", encoding: { theta: q("ms") } }),
    /"k":"b".*negative/,
  ],
  [
    "a negative size",
    encoded({ size: q("ms", { scale: { domain: [0, 950] } }) }, "point", { ms: -500 }),
    /"k":"b".*negative/,
  ],
  [
    "a blend of the page's colours",
    encoded({ color: q("ms", { scale: { range: ["var(--sky)", "red"] } }) }),
    /cannot blend/,
  ],
  [
    "a row that lacks a name with a dot",
    bars({ "p99.9": 1 }, { field: "p99.9" }),
    /\{"k":"a".* has no "p99.9"/,
  ],
  [
    "a row that is null",
    bars({}, {}, { data: { values: [{ k: "a", ms: 1 }, null] } }),
    /values\[1\]/,
  ],
  [
    "an endless sequence",
    bars({}, {}, { data: { sequence: { start: 0, stop: 1, step: 1e-9, as: "ms" } } }),
    /sequence has more rows/,
  ],
  ["a missing date", days({}), /\{"n":2\} has no "day"/],
  [
    "a date in another format",
    days({ day: "1 May" }, {}, { format: { parse: { day: "date:'%Y-%m-%d'" } } }),
    /"1 May", which is not a date/,
  ],
  [
    "the maximum of numbers in quotes",
    {
      ...bars({}, {}, step({ joinaggregate: [{ op: "max", field: "ms", as: "ms" }] })),
      data: {
        values: [
          { k: "a", ms: "950" },
          { k: "b", ms: "1200" },
        ],
      },
    },
    /"1200", which is text/,
  ],
  [
    "a place that the map leaves out",
    {
      data: {
        values: [
          { k: "Guam", east: 144.8, north: 13.4 },
          { k: "Ohio", east: -83, north: 40 },
        ],
      },
      projection: { type: "albersUsa" },
      mark: "point",
      encoding: { longitude: { field: "east" }, latitude: { field: "north" } },
    },
    /"Guam".*projection has no place/,
  ],
  ["a filter that leaves nothing", bars({ ms: 1 }, {}, step({ filter: "false" })), /no rows/],
])("refuses %s", async (_, spec, message) => {
  await expect(drawChart(spec)).rejects.toThrow(message);
});

const kk = { field: "kk" };
test.each([
  ["colour", encoded({ color: kk })],
  ["detail", encoded({ detail: kk }, "line")],
  ["order", encoded({ order: kk }, "line")],
  ["text", encoded({ text: kk }, "text")],
  ["tooltip", encoded({ tooltip: kk })],
  ["column", encoded({ column: kk })],
  ["sort", encoded({ x: { ...k, sort: kk } })],
  [
    "condition",
    encoded({ color: { condition: { test: "datum.kk", value: "red" }, value: "blue" } }),
  ],
  ["count", encoded({ y: { ...kk, aggregate: "distinct" } })],
  ["validity test", bars({}, {}, step({ filter: { ...kk, valid: true } }))],
  [
    "lookup",
    bars(
      { ms: 1 },
      {},
      step({
        lookup: "k",
        from: { data: { values: [{ k: "a" }] }, key: "kk", fields: ["k"] },
        as: ["to"],
      }),
    ),
  ],
])("finds a misspelt field in a %s", async (_, spec) => {
  await expect(drawChart(spec)).rejects.toThrow(
    'The field "kk" is not in the data. Did you mean "k"?',
  );
});

const pick = { name: "pick", select: { type: "point", fields: ["k"] }, value: [{ k: "a" }] };
test.each([
  ["a gap", bars({ ms: null }), 2],
  ["an empty cell as a gap", bars({ ms: "" }), 2],
  ["error bars where a group has one value", bars({ k: "a", ms: 5 }, {}, { mark: "errorbar" }), 1],
  ["a number in quotes", bars({ ms: "1200" }), 3],
  ["unstacked bars on a log scale", bars({ ms: 5 }, { ...log, stack: null }), 3],
  [
    "what is clipped on purpose",
    bars({ ms: 2000 }, { scale: { domain: [0, 1000] } }, { mark: { type: "bar", clip: true } }),
    3,
  ],
  [
    "the rows that the author calls valid",
    bars(text, {}, step({ filter: { field: "ms", valid: true } })),
    2,
  ],
  [
    "the rest, when a bad row is filtered out",
    days({ day: "soon" }, step({ filter: "datum.n < 2" })),
    1,
  ],
  [
    "a flattened list",
    bars(
      { ms: [1, 2] },
      {},
      { data: { values: [{ k: "a", ms: [1, 2] }] }, ...step({ flatten: ["ms"] }) },
    ),
    2,
  ],
  [
    "a repeat with its data inside",
    {
      repeat: ["ms"],
      spec: { ...bars({ ms: 1 }), encoding: { x: k, y: q({ repeat: "repeat" }) } },
    },
    3,
  ],
  [
    "a lookup of a parameter",
    {
      data: bars({ ms: 1 }).data,
      layer: [
        { params: [pick], mark: "point", encoding: { x: k } },
        {
          ...step({ lookup: "k", from: { param: "pick", key: "k" } }),
          mark: "point",
          encoding: { y: q("pick.ms") },
        },
      ],
    },
    3,
  ],
])("draws %s", async (_, spec, count) => {
  expect(marksIn(await drawChart(spec))).toBe(count);
});

test("a share of nothing is a bar of no height", async () => {
  const svg = await drawChart(bars({ ms: 0 }, { stack: "normalize" }));
  const heights = Array.from(
    svg.matchAll(/<path d="M[^"v]*v(\d+)[^"]*" fill="var/g),
    (it) => it[1],
  );
  expect(heights).toEqual(["220", "0", "220"]);
});

const table = [
  { k: "a", n: 1 },
  { k: "c", n: 3 },
];
const lookedUp = (more, options = {}, ...after) =>
  bars(
    {},
    { field: "n" },
    {
      transform: [
        {
          lookup: "k",
          from: { data: { values: [...table, ...more] }, key: "k", fields: ["n"] },
          ...options,
        },
        ...after,
      ],
    },
  );

test.each([
  ["finds nothing", [{ k: "b ", n: 2 }], "which the lookup does not find"],
  ["finds a row without the field", [{ k: "b" }], 'the row that it finds has no "n"'],
  [
    "finds two answers",
    [
      { k: "b", n: 2 },
      { k: "b", n: 9 },
    ],
    "several rows that differ",
  ],
])("a lookup that %s names the row", async (_, more, message) => {
  await expect(drawChart(lookedUp(more))).rejects.toThrow(new RegExp(`"k" is "b", .*${message}`));
});

const square = {
  type: "Polygon",
  coordinates: [
    [
      [0, 0],
      [0, 9],
      [9, 9],
      [0, 0],
    ],
  ],
};
const shapes = { values: ["a", "b", "c"].map((k) => ({ type: "Feature", k, geometry: square })) };

test.each([
  ["a lookup with a default", lookedUp([], { default: null }), 2],
  ["a lookup whose gaps are filtered out", lookedUp([], {}, { filter: "datum.n !== null" }), 2],
  ["a lookup whose gaps are filled", lookedUp([], {}, { calculate: "datum.n || 5", as: "n" }), 3],
  [
    "a lookup with one answer twice",
    lookedUp([
      { k: "b", n: 2 },
      { k: "b", n: 2, x: 1 },
    ]),
    3,
  ],
  [
    "a map with a place that has no data",
    { ...lookedUp([]), data: shapes, mark: "geoshape", encoding: { color: q("n") } },
    2,
  ],
  [
    "shapes that are looked up",
    {
      data: { values: table },
      ...step({ lookup: "k", from: { data: shapes, key: "k" }, as: "place" }),
      mark: "geoshape",
      encoding: { shape: { field: "place", type: "geojson" } },
    },
    2,
  ],
  [
    "text that is tested with isValid",
    bars({ ms: 1 }, {}, step({ filter: 'isValid(datum["k"])' })),
    3,
  ],
  [
    "a line whose gap lies outside its scale",
    {
      data: {
        values: [
          { x: -9, y: null },
          { x: 1, y: 1 },
          { x: 2, y: 2 },
        ],
      },
      mark: { type: "line", invalid: "break-paths-filter-domains" },
      encoding: { x: q("x"), y: q("y") },
    },
    1,
  ],
])("%s is drawn", async (_, spec, count) => {
  expect(marksIn(await drawChart(spec))).toBe(count);
});

test("01/02/2020 is drawn only if another row shows that the month comes first", async () => {
  const dated = (...all) => days({}, { data: { values: all.map((day) => ({ day, n: 1 })) } });
  await expect(drawChart(dated("01/01/2020", "01/02/2020"))).rejects.toThrow(
    /"01\/02\/2020", which may start with the day/,
  );
  expect(marksIn(await drawChart(dated("01/02/2020", "01/13/2020")))).toBe(2);
});

const scaled = (channel, scale, ms = 2000) =>
  encoded({ [channel]: q("ms", { scale }) }, "point", { ms });

test.each(["color", "fill", "size", "opacity", "strokeWidth", "angle"])(
  "a value outside the domain of %s is refused, unless the scale clamps it",
  async (channel) => {
    const domain = [0, 1000];
    const clipped = { ...scaled(channel, { domain }), mark: { type: "point", clip: true } };
    await expect(drawChart(clipped)).rejects.toThrow(/"k":"b".*outside.*"clamp": true/);
    expect(marksIn(await drawChart(scaled(channel, { domain, clamp: true })))).toBe(3);
    expect(marksIn(await drawChart(scaled(channel, {})))).toBe(3);
  },
);

test.each([
  { type: "threshold", domain: [850, 900] },
  { type: "quantize", domain: [0, 1000] },
  { domainMid: 900 },
  { type: "log" },
])("the colour scale %j has a place for every row", async (scale) => {
  expect(marksIn(await drawChart(scaled("color", scale)))).toBe(3);
});

test.each([
  ["point", { size: q("ms", { bin: true }), color: q("ms", { bin: true }) }],
  ["point", { opacity: q("ms", { bin: true }), size: { aggregate: "count" } }],
  ["bar", { color: q("ms", { aggregate: "mean" }) }],
  ["trail", { size: q("ms") }],
  ["arc", { x: undefined, y: undefined, theta: q("ms", { stack: true }), radius: q("ms") }],
  ["arc", { x: undefined, y: undefined, theta: q("ms", { stack: "normalize" }), color: k }],
])("a domain that Vega chooses holds every row: %s %#", async (mark, encoding) => {
  const spec = JSON.parse(JSON.stringify(encoded(encoding, mark)));
  expect(await drawChart(spec)).toContain("role-mark");
});

test("a colour with a condition must fit only where its scale is used", async () => {
  const greyIf = (test) => {
    const color = q("ms", { scale: { domain: [0, 1000] }, condition: { test, value: "grey" } });
    return drawChart(encoded({ color }, "point", { ms: 2000 }));
  };
  expect(marksIn(await greyIf("datum.ms > 1000"))).toBe(3);
  await expect(greyIf("datum.ms < 900")).rejects.toThrow(/"k":"b".*outside/);
});

test.each([
  ["datum.ms * 2", 2],
  ["datum.ms + 1", 2],
  ["round(datum.ms)", 2],
  ["datum.k === 'a' ? 1 : -datum['ms'] / 2", 2],
  ["datum.k === 'b' ? 1 : datum.ms / 2", 3],
  ["(datum.ms || 0) * 2", 3],
  ["datum.ms === null || datum.ms === '' ? 5 : datum.ms * 2", 3],
])("with a gap in one of three rows, %s gives %i points", async (calculate, count) => {
  for (const ms of ["", null]) {
    for (const as of ["ms", "out"]) {
      const spec = bars({ ms }, { field: as }, { mark: "point", ...step({ calculate, as }) });
      expect(marksIn(await drawChart(spec))).toBe(count);
    }
  }
});

test("empty text that is joined to other text is no gap", async () => {
  const values = [{ k: "", ms: 1 }];
  const joined = step({ calculate: "datum.k + 'joined'", as: "k" });
  expect(await drawChart(bars({}, {}, { data: { values }, ...joined }))).toContain(">joined<");
});

const calculated = (calculate, values, x = { field: "out", type: "nominal" }) =>
  drawChart({
    data: { values },
    transform: [{ calculate, as: "out" }],
    mark: "point",
    encoding: { y: x },
  });

test.each([
  ["datum.k + ' ' + datum.v + '.'", ["a 16.", "b .", "c ."]],
  ["datum.k + datum.v", ["a16", "b", "c"]],
  ["upper(datum.k) + datum.v", ["A16", "B", "C"]],
  ["datum.k + ': ' + datum.v * 2", ["a: 32", "b: –", "c: –"]],
  ["datum.k + format(datum.v, datum.f)", ["a16", "b–", "c–"]],
])("the label %s keeps rows with a gap apart", async (calculate, labels) => {
  const values = [16, "", ""].map((v, index) => ({ k: "abc"[index], v, f: "" }));
  const svg = await calculated(calculate, values);
  for (const label of labels) expect(svg).toContain(`>${label}<`);
});

test("an expression that tests for a missing object gets it unchanged", async () => {
  const values = [{ r: { ms: 1 } }, { r: null }];
  const svg = await calculated("datum.r === null ? 0 : datum.r.ms * 2", values, q("out"));
  expect(marksIn(svg)).toBe(2);
});

test("a column that is all gaps is not added as zero", async () => {
  const values = [1, 2].map((a) => ({ a, b: null }));
  const svg = await calculated("'sum ' + (datum.a + datum.b)", values);
  expect(svg).toContain(">sum –<");
  expect(svg).not.toContain(">sum 1<");
});
