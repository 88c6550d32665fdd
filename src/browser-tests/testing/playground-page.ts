export const LAPTOP = { width: 1366, height: 650 };
export const PHONE = { width: 390, height: 664 };
export const SMALL_PHONE = { width: 375, height: 553 };

/** Whether no scrolling box cuts off its top or its foot. */
export function isUncut(locator) {
  return locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const box = element.closest(".pg-scroll, .pg-moves")?.getBoundingClientRect();
    return bottom > top && (!box || (top >= box.top - 1 && bottom <= box.bottom + 1));
  });
}

export async function isInWindow(locator) {
  const { y, height } = await locator.boundingBox();
  return y >= 0 && y + height <= locator.page().viewportSize().height + 1 && isUncut(locator);
}

/** For a CSS selector, Playwright would search our whole page for shadow roots at each use. */
export function byId(page, id) {
  return page.locator(`xpath=id("${id}")`);
}

/** The playground in a figure, as its reader meets it. */
export function playgroundIn(page, id = "fig-playground") {
  const root = byId(page, id).getByRole("group", { name: "Playground", exact: true });
  const group = (name) => root.getByRole("group", { name, exact: true });
  const button = (name) => root.getByRole("button", { name }).first();
  return {
    root,
    group,
    button,
    protocol: root.getByRole("combobox", { name: "Protocol" }),
    code: group("Code, line by line"),
    verdict: () => root.locator(".pg-verdict").textContent(),
    news: () => root.locator(".pg-news").textContent(),
    problem: () => root.locator(".pg-problem").textContent(),
    link: () => root.getByLabel("Link to this run").inputValue(),
    hasFocus: () => root.evaluate((element) => element.contains(document.activeElement)),
    isAtTop: async () => Math.abs((await root.boundingBox()).y) < 100,
    async press(...names) {
      for (const name of names) await button(name).click();
    },
  };
}

/** Follows a link within the page, and returns when the page has reacted. */
export function goToHash(page, hash) {
  return page.evaluate(
    (target) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = target;
      }),
    hash,
  );
}

export function focusedText(page) {
  return page.evaluate(() => document.activeElement.textContent);
}
