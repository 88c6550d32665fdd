import { expect, test } from "vitest";
import { unpackProps } from "../../report/render/browser/packed-props.ts";
import { axeViolations, openDisclosures, removeOtherChapters, sidewaysScroll } from "./checks.ts";
import {
  byId,
  focusedText,
  goToHash,
  isInWindow,
  LAPTOP,
  PHONE,
  playgroundIn,
} from "./playground-page.ts";

/** In the page: goes through one figure to its end, takes it over there, and tells what it saw. */
function walk(slot, { link, trace }) {
  const press = (text) => {
    const button = [...slot.querySelectorAll("button")].find((it) => it.textContent === text);
    const works = button && button.ariaDisabled !== "true";
    if (works) button.click();
    return Boolean(works);
  };
  const read = () => ({
    counts: slot.querySelector(".pg-verdict strong")?.textContent,
    rows: [...slot.querySelectorAll(".pg-table li:not([data-change=deleted]) .pg-cell")]
      .map((cell) => cell.textContent)
      .join(),
  });
  // Each step lays the page out again, which is quicker with one chapter in it.
  for (const section of document.querySelectorAll("main > section")) {
    section.hidden = !section.contains(slot);
  }
  press("Step through");
  let steps = 1;
  while (press("Next")) steps++;
  const stepped = read();
  const effectRows = slot.querySelectorAll("[aria-label=effects] li").length;
  const taken = press("Choose the next step") ? read() : undefined;
  const problem = slot.querySelector("[role=alert]").textContent;
  press("Close");
  const effects = trace.events.findLast((event) => "effects" in event)?.effects ?? 0;
  return { link, steps, stepped, taken, problem, effects, effectRows };
}

export function stepperSuite(open, report) {
  const TRACES = '[data-widget]:has(> .drawing > [aria-label^="Sequence diagram"])';

  /** The first figure that has a label, a lost reply and a duplicate. */
  async function openFigure(options) {
    const visit = await open(report.url, options);
    const label = "Sequence diagram of outbox-no-dedup. N = 2: duplicate.";
    const found = visit.page.locator(`figure[id]:has(.pg-invite):has([aria-label="${label}"])`);
    const id = await found.filter({ hasText: "never seen" }).first().getAttribute("id");
    const figure = byId(visit.page, id);
    await openDisclosures(figure.locator("xpath=ancestor::section"));
    const button = (name) => figure.getByRole("button", { name, exact: true });
    await button("Step through").scrollIntoViewIfNeeded();
    return { ...visit, id, figure, button };
  }

  test("every trace steps to its end, and one with a schedule is taken over", async () => {
    const { page, errors } = await open(report.url);
    await openDisclosures(page);
    // A live cell has no widgets, so its diagrams are only drawn.
    const diagrams = '.drawing:not([data-live] *) > [aria-label^="Sequence diagram"]';
    const drawn = await page.locator(diagrams).count();
    // Handles, because a locator would search the whole page again at each use.
    const slots = await page.$$(`figure:not(#fig-playground) > ${TRACES}`);
    expect(slots.length).toBe(drawn - 1);
    expect(slots.length).toBeGreaterThan(10);
    expect(await page.locator(".pg").count(), "only the playground is made at the start").toBe(1);
    for (const slot of slots) {
      const name = await slot.evaluate((element) => element.parentElement.textContent.slice(-150));
      const { link, steps, stepped, taken, problem, effects, effectRows } = await slot.evaluate(
        walk,
        unpackProps(await slot.getAttribute("data-props")),
      );
      expect({ problem, effectRows }, name).toEqual({ problem: "", effectRows: effects });
      expect(steps, name).toBeGreaterThan(2);
      if (link || taken) expect(taken, name).toEqual(stepped);
    }
    expect(errors).toEqual([]);
  }, 300_000);

  test.for([LAPTOP, PHONE])(
    "steps by keyboard, in view, and closes to the same place at %o",
    async (viewport) => {
      const { page, figure, button } = await openFigure({ viewport });
      await button("Step through").focus();
      const place = await button("Step through").boundingBox();
      await page.keyboard.press("Enter");
      expect(await focusedText(page)).toBe("Next");
      expect(await figure.locator("[data-change=new]").first().textContent()).toContain("pending");
      while ((await button("Next").getAttribute("aria-disabled")) === "false") {
        await page.keyboard.press("Enter");
        for (const part of [
          button("Next"),
          figure.locator(".pg-present"),
          figure.getByRole("status"),
        ]) {
          expect(await isInWindow(part)).toBe(true);
        }
      }
      expect(await isInWindow(figure.locator("[data-duplicate]"))).toBe(true);
      await figure.getByRole("slider").press("Home");
      expect(await figure.locator(".pg-table li").count()).toBe(0);
      await button("Close").press("Enter");
      expect(await focusedText(page)).toBe("Step through");
      expect((await button("Step through").boundingBox()).y).toBeCloseTo(place.y, -1);
    },
  );

  test("is taken over in the middle, in place, and that run survives a reload", async () => {
    const { page, id, figure, button } = await openFigure();
    await button("Step through").click();
    await button("Next").click();
    await button("Next").click();
    await button("Choose the next step").click();
    const playground = playgroundIn(page, id);
    expect(await isInWindow(figure.locator(".pg-bench"))).toBe(true);
    expect(await playground.verdict()).toBe("N = 1 so far");
    await playground.press("Deliver the reply", "Sender: run “record outcome”");
    expect(await playground.verdict()).toBe("N = 1 right");
    await page.reload();
    expect(await playground.verdict()).toBe("N = 1 right");
    await goToHash(page, "#fig-playground");
    await page.reload();
    expect(await playground.verdict()).toBe("N = 1 right");
    expect(await playground.code.isVisible()).toBe(true);
    await button("Close").click();
    await page.reload();
    expect(await button("Step through").count()).toBe(1);
  });

  test.for(["light", "dark"])("passes axe at 360 px in %s", async (colorScheme) => {
    const options = { colorScheme, viewport: { width: 360, height: 740 } };
    const { page, id, figure, button } = await openFigure(options);
    await removeOtherChapters(figure);
    await button("Step through").click();
    await figure.getByRole("slider").press("End");
    expect(await axeViolations(page, `#${id}`)).toEqual([]);
    await button("Choose the next step").click();
    expect(await axeViolations(page, `#${id}`)).toEqual([]);
    expect(await sidewaysScroll(page)).toEqual([]);
  });
}
