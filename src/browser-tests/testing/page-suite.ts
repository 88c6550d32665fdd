import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  axeViolations,
  brokenLinks,
  internalLinks,
  missingItems,
  openDisclosures,
  sidewaysScroll,
  tablesAndFigures,
} from "./checks.ts";
import { illegibleTexts } from "./legibility.ts";

const MAX_BYTES = 3_500_000;

export function pageSuite(open, report) {
  test("is smaller than 3.5 MB", () => {
    expect(statSync(join(report.dir, "index.html")).size).toBeLessThan(MAX_BYTES);
  });

  test("makes no request and logs no error", async () => {
    const { page, requests, errors } = await open(report.url);
    await openDisclosures(page);
    await page.keyboard.press("End");
    await page.waitForLoadState("networkidle");
    expect({ requests, errors }).toEqual({ requests: [], errors: [] });
  });

  // axe measures every coloured word of every listing.
  test.for(["light", "dark"])("passes axe in %s", { timeout: 600_000 }, async (colorScheme) => {
    const { page } = await open(report.url, { colorScheme });
    expect(await axeViolations(page)).toEqual([]);
    await openDisclosures(page);
    expect(await axeViolations(page)).toEqual([]);
  });

  test.for([360, 768, 1024, 1280])("does not scroll sideways at %i px", async (width) => {
    const { page } = await open(report.url, { viewport: { width, height: 740 } });
    expect(await sidewaysScroll(page)).toEqual([]);
    await openDisclosures(page);
    expect(await sidewaysScroll(page)).toEqual([]);
  });

  test.for([
    ["with JavaScript off", "screen", false],
    ["in print", "print", true],
  ])("has every table and figure %s", async ([, media, javaScriptEnabled]) => {
    const results = JSON.parse(readFileSync(join(report.dir, "results.json"), "utf8"));
    const expected = tablesAndFigures(results);
    const { page } = await open(report.url, { javaScriptEnabled });
    await page.emulateMedia({ media });
    await openDisclosures(page);
    expect(expected).not.toEqual([]);
    expect(await missingItems(page, expected)).toEqual([]);
    expect(await page.getByRole("button", { name: "Undo" }).count()).toBe(0);
  });

  test.for([360, 1440])("has legible drawings at %i px", async (width) => {
    const { page } = await open(report.url, { viewport: { width, height: 740 } });
    await openDisclosures(page);
    expect(await illegibleTexts(page)).toEqual([]);
  });

  test("has a target for every internal link", async () => {
    const { page } = await open(report.url);
    expect(await internalLinks(page)).not.toEqual([]);
    expect(await brokenLinks(page)).toEqual([]);
  });
}
