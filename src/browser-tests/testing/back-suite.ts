// Uses only what Playwright and Puppeteer have in common, so that it runs in both browsers.
import { expect, test } from "vitest";

const toTable = 'main a.reference[href="#tbl-wide"]';
const patiently = { timeout: 60_000 };

const where = (page) =>
  page.evaluate((selector) => {
    const link = document.querySelector(selector);
    const top = link.getBoundingClientRect().top;
    return { top, hasFocus: document.activeElement === link };
  }, toTable);

const tableIsInView = (page) =>
  page.evaluate(() => {
    const { top } = document.getElementById("tbl-wide").getBoundingClientRect();
    return top >= 0 && top < 200;
  });

const afterFrames = (page) =>
  page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 300)));

/** Reads on to a link that is far from the address's anchor, and follows it. */
async function followFarLink(page) {
  await afterFrames(page);
  await page.evaluate((selector) => {
    scrollBy(0, document.querySelector(selector).getBoundingClientRect().top - 333);
  }, toTable);
  const { top } = await where(page);
  await page.click(toTable);
  await expect.poll(() => tableIsInView(page), patiently).toBe(true);
  // Text is laid out in fractions of a pixel, and the window scrolls by whole ones.
  return { top: expect.toSatisfy((now) => Math.abs(now - top) < 2), hasFocus: true };
}

async function expectToStayAt(page, place) {
  await expect.poll(() => where(page), patiently).toEqual(place);
  await afterFrames(page);
  expect(await where(page)).toEqual(place);
}

export function backSuite(open, report) {
  test("Back returns to the exact place and focus, and Forward to the target", async () => {
    const { page } = await open(report.url);
    await page.click('main a[href="#ch-problem"]');
    const place = await followFarLink(page);
    // The text above the place grows meanwhile.
    await page.click("details.fold > summary");
    await page.evaluate(() => history.back());
    await expectToStayAt(page, place);
    await page.evaluate(() => history.forward());
    await expect.poll(async () => (await where(page)).top, patiently).toBeGreaterThan(2000);
  });

  test("Back also returns from a link to the present address", async () => {
    const { page } = await open(`${report.url}#tbl-wide`);
    const place = await followFarLink(page);
    await page.evaluate(() => history.back());
    await expectToStayAt(page, place);
  });

  test("a reload keeps the place and the open boxes", async () => {
    const { page } = await open(`${report.url}#ch-problem`);
    await page.click("details.fold > summary");
    const place = await followFarLink(page);
    await page.evaluate(() => history.back());
    await expectToStayAt(page, place);
    await page.reload();
    await expectToStayAt(page, place);
    expect(await page.evaluate(() => document.querySelector("details.fold").open)).toBe(true);
  });
}
