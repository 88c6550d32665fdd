import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { findProgram } from "./find-program.ts";

/** A suite with a browser of its own. `body` gets `open(url, options)`, which visits a page. */
export function describeInChromium(name, body) {
  // The shell has no windows to draw, and opens a page in half the time.
  const executablePath =
    findProgram("chromium-headless-shell") ??
    findProgram("chromium", "chromium-browser", "google-chrome");
  const skips = !executablePath && !process.env.LOST_REPLY_NO_SKIP;
  if (skips) console.warn(`Skipping "${name}": it needs chromium on the PATH.`);
  describe.skipIf(skips)(`${name} (needs Chromium)`, () => {
    let browser: Browser;
    beforeAll(async () => {
      if (!executablePath) throw new Error("No chromium was found on the PATH.");
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    });
    afterAll(() => browser?.close());
    body((url, options) => visit(browser, url, options));
  });
}

/** Gives the page, with the requests that it has tried and the errors that it has logged. */
async function visit(browser, url, options = {}) {
  const viewport = { width: 1440, height: 900 };
  const context = await browser.newContext({ viewport, offline: true, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const requests = [];
  const errors = [];
  page.on("request", (request) => {
    if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) {
      requests.push(request.url());
    }
  });
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  return { page, requests, errors };
}
