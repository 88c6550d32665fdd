// Each check gives a list of what is wrong with a page.
import axe from "axe-core";

export function openDisclosures(page) {
  return page.locator("details").evaluateAll((boxes) => {
    for (const box of boxes) box.open = true;
  });
}

export async function axeViolations(page, within = "html") {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(
    async (selector) =>
      (await window.axe.run(selector, { resultTypes: ["violations"] })).violations,
    within,
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}

/** axe reads the whole page, even if it is to check one figure. */
export function removeOtherChapters(figure) {
  return figure.evaluate((element) => {
    for (const section of document.querySelectorAll("main > section")) {
      if (!section.contains(element)) section.remove();
    }
  });
}

export function sidewaysScroll(page) {
  return page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth <= clientWidth) return [];
    const reachesOut = (element) => element.getBoundingClientRect().right >= scrollWidth - 1;
    const culprit = [...document.body.querySelectorAll("*")].find(reachesOut);
    return [`${scrollWidth} px in a window of ${clientWidth}: ${culprit?.outerHTML.slice(0, 200)}`];
  });
}

export function internalLinks(page) {
  return page
    .locator('a[href^="#"]')
    .evaluateAll((links) => [...new Set(links.map((link) => link.getAttribute("href")))]);
}

/** What follows a colon is a widget's state. */
export async function brokenLinks(page) {
  const ids = await page.locator("[id]").evaluateAll((all) => all.map(({ id }) => `#${id}`));
  return (await internalLinks(page)).filter((href) =>
    [href, href.split(":")[0]].every((id) => !ids.includes(decodeURIComponent(id))),
  );
}

/** The tables and figures in results.json, each as a chapter and a key. */
export function tablesAndFigures({ chapters }) {
  return Object.entries(chapters).flatMap(([chapter, items]) =>
    Object.entries(items)
      .filter(([, { kind }]) => ["table", "chart", "figure"].includes(kind))
      .map(([key]) => ({ chapter, key })),
  );
}

export async function missingItems(page, expected) {
  const shown = await page.locator("[data-item]").evaluateAll((items) =>
    items
      .filter((item) => {
        const drawn = item.matches("table, svg") ? item : item.querySelector("table, svg");
        const { width = 0, height = 0 } = drawn?.getBoundingClientRect() ?? {};
        return width > 0 && height > 0 && drawn.checkVisibility({ visibilityProperty: true });
      })
      .map((item) => `${item.closest("[data-chapter]").dataset.chapter} ${item.dataset.item}`),
  );
  return expected
    .map(({ chapter, key }) => `${chapter} ${key}`)
    .filter((name) => !shown.includes(name));
}
