import { create } from "../../../common/create-element.ts";

const linkable: [selector: string, noun: string][] = [
  ["main :is(h1, h2, h3, h4, h5, h6)", "heading"],
  ["main figure.table, main .prose-table", "table"],
  ["main figure:not(.table)", "figure"],
  ["main .claim", "claim"],
];

/** Gives each heading, table, figure and claim a link to itself, for the reader to copy. */
export function addSelfLinks(): void {
  for (const [selector, noun] of linkable) {
    for (const element of document.querySelectorAll(selector)) {
      // A title may use the id of its section, and a figure with no label that of its wrapper.
      const owner = element.matches("h1") ? "section[id]" : "[data-item]";
      const id = element.id || element.closest(owner)?.id;
      if (!id || element.closest("summary, a")) continue;
      const title = `Link to this ${noun}`;
      const link = create("a", { class: "self-link", href: `#${id}`, title, "aria-label": title });
      element.classList.add("linked");
      (element.querySelector(":scope > figcaption") ?? element).append(link);
    }
  }
}
