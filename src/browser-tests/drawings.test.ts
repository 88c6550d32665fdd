import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { measuredLetters, textWidth } from "../common/text-width.ts";
import { fontStyles } from "../report/render/draft/assets.ts";
import { notebook } from "../report/testing/project.ts";
import { builtReport } from "./testing/built-report.ts";
import { axeViolations, sidewaysScroll } from "./testing/checks.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { illegibleTexts } from "./testing/legibility.ts";

const k = { field: "k" };
const [x, y] = ["x", "y"].map((field) => ({ field, type: "quantitative" }));
const services = ["checkout", "inventory", "search", "recommendations"];
const numbered = (count, name) => Array.from({ length: count }, (_, i) => `${name} ${i + 1}`);
const bars = (names, rest = {}, encoding = {}) => ({
  data: { values: names.map((name, i) => ({ k: name, y: 1000 + i })) },
  mark: "bar",
  encoding: { x: k, y, ...encoding },
  ...rest,
});
const lines = (names, encoding, rest = {}) => ({
  data: { values: names.flatMap((name, i) => [0, 9].map((at) => ({ k: name, x: at, y: i + at }))) },
  mark: "line",
  encoding: { x, y, ...encoding },
  ...rest,
});

/** These must fit a phone, with every label shown. */
const fitting = {
  bars: bars(services),
  "many-bars": bars(numbered(14, "warehouse")),
  "fixed-width": bars(numbered(10, "service"), { width: 200 }),
  "bar-labels": bars([..."abcd"], { mark: "text" }, { text: y }),
  scripts: bars(["склад заказов", "倉庫の予約", "αποθήκη", "مستودع", "Łódź"]),
  facets: lines([..."abcd"], { column: k }),
  "many-facets": lines(numbered(9, "a long name of panel"), { facet: k }),
  series: lines(numbered(22, "series"), { color: k }),
  title: bars(services, { title: "A title that goes on and on ".repeat(4) }),
  tooltips: bars(["<b>&", "b"], {}, { tooltip: [k, y] }),
  "line-tooltips": lines(["a"], { tooltip: y }),
};
const charts = {
  ...fitting,
  wide: bars(services, { width: 1200 }),
  crowded: bars(numbered(60, "n"), { height: 200 }, { x: y, y: k }),
};

const diagrams = `import { diagram, replay, scheduleWith } from "lost-reply/simulator";
const schedule = scheduleWith("outbox-dedup", [{ action: "transaction", worker: 1 }], { workers: 5 });
const { trace } = await replay("outbox-dedup", schedule);
figure(diagram(trace), { label: "fig-workers" });
const events = trace.events.map((event) => ({ ...event, name: "予約 WWW ".repeat(9) }));
figure(diagram({ ...trace, events }), { label: "fig-long-names" });`;

describeInChromium("drawings", (open) => {
  const report = builtReport((dir) => {
    const calls = Object.entries(charts).map(
      ([name, spec]) => `chart(${JSON.stringify(spec)}, { label: "fig-${name}" });`,
    );
    mkdirSync(join(dir, "chapters"));
    const code = [diagrams, ...calls].join("\n");
    writeFileSync(join(dir, "chapters/1-a.md"), `# Drawings\n\n${notebook(code, "hide")}`);
    return join(dir, "chapters");
  });
  const phone = { viewport: { width: 360, height: 740 } };

  test.for([360, 1440])("are legible at %i px", async (width) => {
    const { page } = await open(report.url, { viewport: { width, height: 740 } });
    expect(await page.locator(".drawing").count()).toBe(Object.keys(charts).length + 2);
    expect(await illegibleTexts(page)).toEqual([]);
    expect(await sidewaysScroll(page)).toEqual([]);
  });

  test("the check finds texts that overlap, are tiny or are cut off", async () => {
    const { page } = await open(report.url);
    await page.addStyleTag({
      content: "#fig-bars text { font-size: 40px } #fig-facets text { font-size: 7px }",
    });
    const found = (await illegibleTexts(page)).join("\n");
    expect(found).toContain('fig-bars: "checkout" overlaps "inventory"');
    expect(found).toMatch(/fig-bars: .* is cut off/);
    expect(found).toContain('fig-facets: "a" is 7.0 px');
  });

  test("only five workers, and a chart that its author made wide, scroll on a phone", async () => {
    const { page } = await open(report.url, phone);
    const scrolling = await page
      .locator(".drawing")
      .evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.parentElement.id),
      );
    expect(scrolling).toEqual(["fig-workers", "fig-long-names", "fig-wide"]);
    expect(await axeViolations(page, "#fig-wide")).toEqual([]);
  });

  test("no name is hidden or cut short to make room", async () => {
    const { page } = await open(report.url);
    for (const [name, { data }] of Object.entries(fitting)) {
      if (name === "line-tooltips") continue;
      const shown = await page.locator(`#fig-${name} text:not([opacity="0"])`).allTextContents();
      expect(shown, name).toEqual(expect.arrayContaining(data.values.map((row) => row.k)));
    }
  });

  test("each series has a colour of its own", async () => {
    const { page } = await open(report.url);
    const strokes = await page
      .locator("#fig-series .mark-line path")
      .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).stroke));
    expect(new Set(strokes).size).toBe(22);
  });

  test("the pointer finds a row's tooltip, with no script", async () => {
    const { page } = await open(report.url, { javaScriptEnabled: false });
    const hover = async (selector, index) => {
      await page.locator(selector).nth(index).hover();
      return page.locator("svg :hover > title").allTextContents();
    };
    expect(await hover("#fig-tooltips .role-mark path", 0)).toEqual(["k: <b>&\ny: 1000"]);
    expect(await hover("#fig-line-tooltips .role-tooltip path", 1)).toEqual(["9"]);
  });

  test.for([400, 600])("the table of widths is true to the font of weight %i", async (weight) => {
    const { page } = await open(report.url);
    const letters = [...measuredLetters, ..."ÀÉÑÖÜàçíñöü"];
    const real = await page.evaluate(
      async ([font, texts]) => {
        await document.fonts.load(font);
        const context = Object.assign(document.createElement("canvas").getContext("2d"), { font });
        return texts.map((text) => Math.round(context.measureText(text).width));
      },
      [`${weight} 1000px "Source Sans 3"`, letters],
    );
    // In thousandths of the size. An accent may add one.
    const errorOf = (letter, i) => Math.abs(textWidth(letter, 1000, weight > 500) - real[i]);
    expect(letters.filter((letter, i) => !(errorOf(letter, i) < 1.5))).toEqual([]);
  });

  test("the page holds every font, with its licence, in under 250 KB", async () => {
    const { page } = await open(report.url);
    const loaded = await page.evaluate(() =>
      Promise.all([...document.fonts].map(async (face) => (await face.load()).family)),
    );
    expect(loaded.filter((family) => family.includes("Source"))).toHaveLength(9);
    expect(await page.content()).toContain("SIL OPEN FONT LICENSE Version 1.1");
    expect(fontStyles().length).toBeLessThan(250_000);
  });
});
