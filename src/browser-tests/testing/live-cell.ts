// Uses only what Playwright and Puppeteer have in common, so that it runs in both browsers.
import { expect } from "vitest";

const patiently = { timeout: 120_000, interval: 50 };

/** Works the live cell with this number in the page. */
export function liveCell(page, index) {
  const inCell = (work, given) =>
    page.evaluate(
      `(${work})(document.querySelectorAll("[data-live]")[${index}], ${JSON.stringify(given)})`,
    );
  const textOf = (selector) => inCell((cell, it) => cell.querySelector(it)?.textContent, selector);
  const press = (name) =>
    inCell(
      (cell, it) => [...cell.querySelectorAll("button")].find((b) => b.textContent === it).click(),
      name,
    );
  const self = {
    inCell,
    textOf,
    press,
    status: () => textOf(".live-status"),
    async type(code) {
      await press("Edit");
      await expect.poll(() => textOf("textarea"), patiently).toBeTypeOf("string");
      await inCell((cell, value) => {
        const area = Object.assign(cell.querySelector("textarea"), { value });
        area.dispatchEvent(new Event("input", { bubbles: true }));
      }, code);
    },
    async finished() {
      await expect.poll(self.status, patiently).toContain("your own results");
      return textOf(".live-results");
    },
    /** Gives the text of the results. */
    async run(code) {
      if (code !== undefined) await self.type(code);
      await press("Run");
      return self.finished();
    },
  };
  return self;
}
