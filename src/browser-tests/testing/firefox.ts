// Playwright drives only its own patched Firefox. Puppeteer drives Debian's, through WebDriver BiDi.
import puppeteer, { type Browser } from "puppeteer-core";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { findProgram } from "./find-program.ts";

/** As `describeInChromium`, but `open(url)` gives a page of Puppeteer's. */
export function describeInFirefox(name, body) {
  const executablePath = findProgram("firefox-esr", "firefox");
  const skips = !executablePath && !process.env.LOST_REPLY_NO_SKIP;
  if (skips) console.warn(`Skipping "${name}": it needs firefox-esr or firefox on the PATH.`);
  describe.skipIf(skips)(`${name} (needs Firefox)`, () => {
    let browser: Browser;
    beforeAll(async () => {
      if (!executablePath) throw new Error("No firefox was found on the PATH.");
      const defaultViewport = { width: 1440, height: 900 };
      browser = await puppeteer.launch({
        browser: "firefox",
        executablePath,
        defaultViewport,
        timeout: 0,
      });
    });
    afterAll(() => browser?.close());
    body(async (url) => {
      const page = await browser.newPage();
      onTestFinished(() => page.close());
      page.setDefaultTimeout(0);
      await page.goto(url);
      return { page };
    });
  });
}
