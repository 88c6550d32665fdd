import { savedPlace } from "./history.ts";

/** Opens the disclosures around a link's target and a claim's evidence, and follows links that carry a widget's state. */
export function revealLinkTargets(): void {
  // After Back or a reload, the saved scroll position wins over the link's target.
  addEventListener("hashchange", () => savedPlace() || reveal(location.hash));
  // After the widgets, which change the height of the page.
  if (!savedPlace()) addEventListener("DOMContentLoaded", () => reveal(location.hash));
  // A second click on the same link fires no "hashchange".
  addEventListener("click", ({ target, defaultPrevented }) => {
    const href = (target as Element).closest("a")?.getAttribute("href");
    if (href === location.hash && !defaultPrevented) reveal(href);
  });
}

function reveal(hash: string): void {
  const byId = (id: string): HTMLElement | null => document.getElementById(decode(id));
  const target = byId(hash.slice(1)) ?? byId(hash.slice(1).split(":")[0] ?? "");
  const evidence = target?.closest(".claim")?.querySelector(".evidence");
  const inner = evidence ?? target?.querySelector(":scope[data-item] > .fold") ?? target;
  for (let box = inner?.closest("details"); box; box = box.parentElement?.closest("details")) {
    box.open = true;
  }
  target?.scrollIntoView();
}

/** Unlike decodeURIComponent, this accepts a stray percent sign. */
function decode(text: string): string {
  return new URLSearchParams(`id=${text}`).get("id") ?? "";
}
