import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { playgroundIn } from "./testing/playground-page.ts";

/** Each example in the manual begins with a comment that says where it goes. */
function chaptersFromManual(dir) {
  const manual = readFileSync(new URL("../../docs/playground.md", import.meta.url), "utf8");
  const chapters = join(dir, "chapters");
  mkdirSync(chapters);
  for (const [fence, place, code] of manual.matchAll(/```ts\n\/\/ (.*?)\n(.*?)```/gs)) {
    if (place === "in a cell") writeFileSync(join(chapters, "1.md"), `# Mine\n\n${fence}\n`);
    else writeFileSync(join(chapters, place), code);
  }
  return chapters;
}

describeInChromium("the manual's own playground", (open) => {
  const report = builtReport(chaptersFromManual);

  test("plays the reader's protocol, with its listing", async () => {
    const { page, errors } = await open(report.url);
    const playground = playgroundIn(page);
    await playground.press("Sender: run", "Sender: send");
    const line = playground.code.locator("[aria-current]");
    expect(await playground.protocol.inputValue()).toBe("mine");
    expect(await line.textContent()).toContain('transaction("effect"');
    expect(await line.locator(".s").textContent()).toContain("effect");
    expect(await playground.button("The sender’s code").count()).toBe(0);
    expect(errors).toEqual([]);
  });
});
