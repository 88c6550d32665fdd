import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";

// Larger than the 2 MB that Chromium allows an address that it goes to.
const bytes = Buffer.alloc(3_000_000, Buffer.from([0, 13, 10, 255]));
const chapter = String.raw`# Sets

See \eqref{far}, [the rows](rows.csv) and [the bytes](run.bin).

$$ \overline{A} \underline{B} \cancel{2} \mathscr{L} $$

$$ \begin{aligned} a &= 1 \\ xyzw &= 1 + 2 + 3 \end{aligned} $$

$$ ${"(1 - p) ".repeat(20)} \tag{W} $$

| ${"A_long_heading |".repeat(9)}
|${"---|".repeat(9)}

![A line](line.svg)

<div style="height: 3000px"></div>

$$ e = 1 \label{far} $$
`;

function chapters(dir) {
  const folder = join(dir, "chapters");
  mkdirSync(folder);
  writeFileSync(join(folder, "1.md"), chapter);
  writeFileSync(join(folder, "rows.csv"), "café\n1\n");
  writeFileSync(join(folder, "run.bin"), bytes);
  writeFileSync(join(folder, "line.svg"), '<svg xmlns="http://www.w3.org/2000/svg"/>');
  return folder;
}

describeInChromium("formulas and downloads", (open) => {
  const report = builtReport(chapters);

  test("lines over, under and through a term are drawn, and columns align", async () => {
    const { page, errors, requests } = await open(report.url);
    const style = (selector, name) =>
      page.$eval(selector, (element, name) => getComputedStyle(element)[name], name);
    expect(await style("menclose[notation=top]", "borderTopStyle")).toBe("solid");
    expect(await style("menclose[notation=bottom]", "borderBottomStyle")).toBe("solid");
    expect((await page.locator(".upstrike").boundingBox()).width).toBeGreaterThan(5);
    const signs = await page.$$eval(".tml-jot mo", (all) =>
      all.filter((mo) => mo.textContent === "=").map((mo) => mo.getBoundingClientRect().left),
    );
    expect(signs).toEqual([signs[0], signs[0]]);
    expect(
      await page.evaluate(() => document.fonts.load("1em Temml", "ℒ").then((f) => f.length)),
    ).toBe(1);
    expect([errors, requests]).toEqual([[], []]);
  });

  test("a wide formula and a wide table fit on paper", async () => {
    const { page } = await open(report.url);
    const overflowing = () =>
      page.$$eval(
        "#ch-1 .scroll",
        (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length,
      );
    expect(await overflowing()).toBe(2);
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    await page.emulateMedia({ media: "print" });
    // A4 without its margins.
    await page.setViewportSize({ width: 673, height: 900 });
    expect(await overflowing()).toBe(0);
  });

  test("an image keeps white paper behind it in dark mode", async () => {
    const { page } = await open(report.url, { colorScheme: "dark" });
    const behind = await page.$eval("img", (image) => getComputedStyle(image).backgroundColor);
    expect(behind).toBe("rgb(255, 255, 255)");
  });

  test("a reference leads to its numbered equation without JavaScript", async () => {
    const { page } = await open(report.url, { javaScriptEnabled: false });
    await page.getByRole("link", { name: "(1)" }).click();
    const number = page.locator("mtd", { hasText: "(1)" });
    await expect.poll(async () => (await number.boundingBox()).y).toBeLessThan(900);
    expect((await number.boundingBox()).y).toBeGreaterThan(0);
  });

  test.each([
    ["the rows", "rows.csv", Buffer.from("café\n1\n")],
    ["the bytes", "run.bin", bytes],
  ])("%s download under the page's security policy", async (name, file, content) => {
    const { page, errors } = await open(report.url);
    const saving = page.waitForEvent("download");
    await page.getByRole("link", { name }).click();
    const download = await saving;
    expect(download.suggestedFilename()).toBe(file);
    expect(readFileSync(await download.path()).equals(content)).toBe(true);
    expect(errors).toEqual([]);
  });
});
