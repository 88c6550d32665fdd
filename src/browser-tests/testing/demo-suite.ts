import { expect, test } from "vitest";
import { isInWindow, LAPTOP, PHONE } from "./playground-page.ts";

export function demoSuite(open, report) {
  const demoIn = (page) => page.getByRole("group", { name: "Demonstration" });
  const pictureOf = (demo) => demo.getByRole("img").getAttribute("aria-label");

  test.for([LAPTOP, PHONE])(
    "gives two parts and then one, on a first screen of %o",
    async (viewport) => {
      const { page, errors } = await open(report.url, { viewport });
      const demo = demoIn(page);
      await demo.getByRole("button").focus();
      const seen = [];
      for (let press = 0; press < 5; press++) {
        seen.push([await pictureOf(demo), await demo.getByRole("button").textContent()].join(" "));
        expect(await isInWindow(demo)).toBe(true);
        await page.keyboard.press("Enter");
      }
      expect(seen.map((text) => text.replace("The warehouse has reserved ", ""))).toEqual([
        "0. Send the request",
        "1. Lose the reply",
        "1. Retry",
        "2 (duplicate). Switch receipts on",
        "1 (right). Start again",
      ]);
      expect(await page.evaluate(() => scrollY)).toBe(0);
      expect(errors).toEqual([]);
    },
  );

  test("takes one step for a double click, and its switch works at any step", async () => {
    const demo = demoIn((await open(report.url)).page);
    await demo.getByRole("button").dblclick();
    expect(await demo.getByRole("button").textContent()).toBe("Lose the reply");
    await demo.getByRole("switch").check();
    expect(await demo.getByRole("img").textContent()).toContain("receipt: key 42");
  });

  test.for([
    ["with JavaScript off", "screen", false],
    ["in print", "print", true],
  ])("shows both outcomes %s", async ([, media, javaScriptEnabled]) => {
    const { page } = await open(report.url, { javaScriptEnabled });
    await page.emulateMedia({ media });
    const name = "Without receipts, 2 (duplicate). With receipts, 1 (right).";
    expect(await page.getByRole("img", { name }).isVisible()).toBe(true);
    expect(await demoIn(page).count()).toBe(0);
  });
}
