import { execSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { beside, type Sample } from "./measure.ts";

/** From the first press of Run in the published page to the results. `text` is in the cell's code. */
export async function runLiveCell(text: string): Promise<Sample> {
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(beside("../../build/index.html")).href);
    await page.waitForLoadState("networkidle");
    const cell = page.locator("[data-live]", { hasText: text }).first();
    const seconds = await cell.evaluate(async (element) => {
      const start = performance.now();
      element.querySelectorAll<HTMLElement>(".live-bar button")[1]?.click();
      while (!element.matches(".has-run")) await new Promise(requestAnimationFrame);
      return (performance.now() - start) / 1000;
    });
    return { seconds };
  } finally {
    await browser.close();
  }
}
