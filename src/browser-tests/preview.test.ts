import { expect, test } from "vitest";
import { notebook } from "../report/testing/project.ts";
import { watching } from "../report/testing/watching.ts";
import { describeInChromium } from "./testing/chromium.ts";

const filler = "Words to read.\n\n".repeat(80);
const chapter = (n) =>
  `# A\n\n${filler}${notebook(`const n = ${n};
claim("N is 1", Number(n), 1);
claim("N is a number", typeof n, "number");
table([{ n }]);`)}\n${filler}`;

describeInChromium("the preview", (open) => {
  test("shows the new results around a false claim, and keeps the reader's place", async () => {
    const live = await watching(chapter(1));
    const { page } = await open(live.url, { offline: false });
    const cellTop = async () => (await page.locator(".cell").boundingBox()).y;
    await page.locator(".cell").evaluate((it) => it.scrollIntoView({ behavior: "instant" }));
    const before = await cellTop();

    live.write("chapters/1-a.md", chapter(7));
    await page.getByRole("cell", { name: "7" }).waitFor();
    expect(await page.locator(".claim.false").allInnerTexts()).toEqual([
      expect.stringMatching(/N is 1\s+observed: 7\s+expected: 1/),
    ]);
    expect(await page.getByRole("alert").innerText()).toContain("1 false claim");
    await expect.poll(cellTop).toBeCloseTo(before, 0);

    live.write("chapters/1-a.md", chapter("wrong"));
    await page.getByText("Type error").waitFor();
    await expect.poll(cellTop).toBeCloseTo(before, 0);

    live.write("chapters/1-a.md", chapter(1));
    await page.getByRole("cell", { name: "1" }).waitFor();
    expect(await page.locator(".claim.false, [role=alert]").count()).toBe(0);
    await expect.poll(cellTop).toBeCloseTo(before, 0);
  });
});
