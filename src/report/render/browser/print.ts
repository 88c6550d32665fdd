/** Paper cannot be clicked. Hidden source and other asides stay out of print. */
export function prepareForPrint(): void {
  let opened: HTMLDetailsElement[] = [];
  addEventListener("beforeprint", () => {
    opened = [
      ...document.querySelectorAll<HTMLDetailsElement>(
        "main details:not([open], .source, .steps, .hashes)",
      ),
    ];
    for (const box of opened) box.open = true;
    noteWidths();
  });
  addEventListener("afterprint", () => {
    for (const box of opened) box.open = false;
  });
  // Print spells out each link's address, unless the link's words do.
  const bare = (text: string | null): string => (text ?? "").replace(/^https?:\/\/|\/$/g, "");
  for (const link of document.querySelectorAll('main a[href^="http"]')) {
    if (bare(link.textContent) === bare(link.getAttribute("href"))) link.classList.add("address");
  }
}

/** Paper cannot scroll either. With its width, the style sheet shrinks a formula or table to fit. */
function noteWidths(): void {
  const boxes = document.querySelectorAll<HTMLElement>("main .scroll:has(> math, > table)");
  const wide = [...boxes].filter((box) => box.scrollWidth > box.clientWidth);
  const widths = wide.map(
    (box) => box.scrollWidth / Number.parseFloat(getComputedStyle(box).fontSize),
  );
  for (const [index, box] of wide.entries()) box.style.setProperty("--ems", String(widths[index]));
}
