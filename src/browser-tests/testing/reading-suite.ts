import { expect, test } from "vitest";
import { axeViolations, brokenLinks, openDisclosures, sidewaysScroll } from "./checks.ts";
import { longLine } from "./sample-report.ts";

const phone = { viewport: { width: 360, height: 740 }, hasTouch: true };
const topOf = async (locator) => (await locator.boundingBox()).y;

export function readingSuite(open, report) {
  test("each heading, table, figure and claim has a link to itself", async () => {
    const { page, errors } = await open(report.url);
    await openDisclosures(page);
    const things = await page.locator("main :is(h1, h2, figure, .prose-table, .claim)").all();
    const addresses = new Set();
    for (const thing of things) {
      await thing.hover();
      await thing.getByRole("link", { name: "Link to this" }).click();
      addresses.add(page.url());
    }
    expect([things.length, addresses.size, errors]).toEqual([13, 13, []]);
    expect(await brokenLinks(page)).toEqual([]);
  });

  test.for([true, false])("a claim reads as its sentence (script: %s)", async (hasScript) => {
    const { page } = await open(report.url, { javaScriptEnabled: hasScript });
    const [exact, bounded] = await page.locator("#ch-problem .claim").all();
    const read = async (claim) => (await claim.innerText()).replace(/\s+/g, " ").trim();
    expect(await read(exact)).toBe("It gets 422 observed value");
    await exact.getByText("observed value").click();
    expect(await read(exact)).toBe("It gets 422 observed value 422");
    expect(await topOf(exact.locator("p"))).toBeLessThanOrEqual(
      await topOf(exact.locator("summary")),
    );
    expect(await read(bounded)).toBe("A third is lost observed ≈0.3333333, expected 0.3 ± 0.05");
    expect(await bounded.getByTitle(String(1 / 3)).count()).toBe(1);
  });

  test("a link to a claim shows its observed value, and what stands above it", async () => {
    const { page } = await open(report.url);
    const id = await page.locator("#ch-problem .claim").first().getAttribute("id");
    const claim = (await open(`${report.url}#${id}`)).page.locator(".claim:target");
    expect(await claim.locator("code").isVisible()).toBe(true);
    await expect.poll(() => topOf(claim)).toBeCloseTo(430, -2);
  });

  test("a link to a folded table with no label opens it", async () => {
    const { page } = await open(report.url);
    const hash = await page.locator(".fold .self-link").getAttribute("href");
    const second = await open(report.url + hash);
    expect(await second.page.locator(".fold table").isVisible()).toBe(true);
  });

  test.for([true, false])("a phone has the contents anywhere (script: %s)", async (hasScript) => {
    const { page } = await open(`${report.url}#ch-later`, {
      ...phone,
      javaScriptEnabled: hasScript,
    });
    const summary = page.locator("nav summary");
    expect(await topOf(summary)).toBe(0);
    await summary.tap();
    await page.locator("nav details").getByText("The problem").last().tap();
    const heading = page.locator("#ch-problem h1");
    await expect.poll(() => topOf(heading)).toBeGreaterThan(40);
    expect(await topOf(heading)).toBeLessThan(200);
    expect(await page.locator("nav details[open]").count()).toBe(hasScript ? 0 : 1);
  });

  test("a phone's page passes axe, and a wide table keeps its row names in view", async () => {
    const { page } = await open(`${report.url}#tbl-wide`, phone);
    const box = page.locator("#tbl-wide .scroll");
    const name = box.getByText("bolts");
    const before = await name.boundingBox();
    const scrolled = await box.evaluate((element) => {
      element.scrollLeft = 9999;
      return element.scrollLeft;
    });
    expect(scrolled).toBeGreaterThan(200);
    expect((await name.boundingBox()).x).toBeCloseTo(before.x, -0.5);
    expect(await sidewaysScroll(page)).toEqual([]);
    expect(await axeViolations(page)).toEqual([]);
  });

  test("a long listing uses the margin, and its button copies it", async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const { page } = await open(report.url, { permissions });
    const listing = page.locator(".copyable").first();
    const overflow = await listing.locator("pre").evaluate((it) => it.scrollWidth - it.clientWidth);
    expect(overflow).toBe(0);
    const opacity = (button) => getComputedStyle(button).opacity;
    expect(await listing.getByRole("button").evaluate(opacity), "without a hover").toBe("1");
    await listing.getByRole("button", { name: "Copy" }).click();
    await listing.getByRole("button", { name: "Copied" }).waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(longLine);
  });

  test("a long listing wraps on a phone", async () => {
    const { page } = await open(report.url, { viewport: { width: 390, height: 664 } });
    const listing = page.locator(".copyable pre").first();
    expect(await listing.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  });

  test("a footnote's mark leads to its note in the margin, and Tab goes on from there", async () => {
    const { page } = await open(`${report.url}#ch-problem`);
    const mark = page.locator(".footnote-ref a");
    const top = await topOf(mark);
    await mark.press("Enter");
    expect(await page.locator(".sidenote:focus").isVisible()).toBe(true);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    expect(await page.locator(":focus").textContent()).toBe("the next link");
    expect(await topOf(mark)).toBe(top);
  });

  test("a footnote's mark leads to the chapter's end once the margin is gone", async () => {
    const { page } = await open(report.url);
    await page.setViewportSize(phone.viewport);
    await page.locator(".footnote-item[id]").waitFor();
    await page.locator(".footnote-ref a").click();
    await expect.poll(() => topOf(page.locator(".footnote-item"))).toBeLessThan(200);
  });

  test("print has the contents and the addresses of sources", async () => {
    const { page } = await open(report.url);
    await page.emulateMedia({ media: "print" });
    expect(await page.locator("nav").innerText()).toMatch(/Sample.*The problem\s+More.*Later/s);
    const after = (name) =>
      page
        .getByRole("link", { name })
        .evaluate((link) => getComputedStyle(link, "::after").content);
    expect(await after("a source")).toContain("https://example.com/paper");
    expect(await after("the report’s source")).toContain("https://example.com/me/sample");
    expect(await after(/^example.com\/me\/sample$/)).toBe("none");
  });
}
