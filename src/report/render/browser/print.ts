/** Opens the folded boxes for printing, except hidden source, steps and hashes. */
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
  // Print shows each link's address, unless the link's text is that address already.
  const bare = (text: string | null): string => (text ?? "").replace(/^https?:\/\/|\/$/g, "");
  for (const link of document.querySelectorAll('main a[href^="http"]')) {
    if (bare(link.textContent) === bare(link.getAttribute("href"))) link.classList.add("address");
  }
}

/** Notes the width of each wide formula and table, so that print.css can shrink it to fit. */
function noteWidths(): void {
  const boxes = document.querySelectorAll<HTMLElement>("main .scroll:has(> math, > table)");
  const wide = [...boxes].filter((box) => box.scrollWidth > box.clientWidth);
  const widths = wide.map(
    (box) => box.scrollWidth / Number.parseFloat(getComputedStyle(box).fontSize),
  );
  for (const [index, box] of wide.entries()) box.style.setProperty("--ems", String(widths[index]));
}
