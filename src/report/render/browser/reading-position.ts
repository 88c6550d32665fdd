/** Marks where the reader is in both copies of the contents, and folds the other chapters' sections. */
export function followReadingPosition(): void {
  const nav = document.querySelector("nav") as HTMLElement;
  const links = [...nav.querySelectorAll("a")];
  const hashes = [...new Set(links.map((link) => link.getAttribute("href") ?? ""))];
  const targets = hashes.map((hash) => document.getElementById(hash.slice(1)));
  const here = document.createElement("span");
  nav.querySelector("summary")?.append(here);
  let current: string | undefined;
  function update(): void {
    const passed = targets.findLastIndex(
      (target) => target?.offsetHeight && target.getBoundingClientRect().top < innerHeight / 4,
    );
    const next = hashes[Math.max(passed, 0)];
    if (next === current) return;
    current = next;
    for (const link of links) {
      if (link.getAttribute("href") === next) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    }
    here.textContent = nav.querySelector("li:has([aria-current]) > a")?.textContent ?? "";
    showCurrent(nav.querySelector(".sidebar"));
  }
  addEventListener("scroll", update, { passive: true });
  update();
  closeMenuAfterUse(nav.querySelector("details") as HTMLDetailsElement);
}

/** Scrolls only the list. `scrollIntoView` would also change where Tab continues from. */
function showCurrent(list: Element | null): void {
  const entry = list?.querySelector("[aria-current]")?.getBoundingClientRect();
  if (!list || !entry) return;
  const { top, bottom, height } = list.getBoundingClientRect();
  if (entry.top < top || entry.bottom > bottom) list.scrollTop += entry.top - top - height / 2;
}

function closeMenuAfterUse(menu: HTMLDetailsElement): void {
  menu.addEventListener("toggle", () => showCurrent(menu.querySelector("div")));
  addEventListener("click", ({ target }) => {
    if (!menu.contains(target as Node) || (target as Element).closest("a")) menu.open = false;
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}
