import { create } from "../../../common/create-element.ts";

/** Copies short footnotes beside their marks. The style sheet shows one or the other. */
export function addSidenotes(): void {
  const pairs: { id: string; note: HTMLElement; copy: HTMLElement }[] = [];
  for (const mark of document.querySelectorAll(".chapter > p .footnote-ref")) {
    const id = mark.querySelector("a")?.getAttribute("href")?.slice(1) ?? "";
    const note = document.getElementById(id);
    const text = note?.children.length === 1 ? note.querySelector(":scope > p") : null;
    if (!note || !text || note.classList.contains("in-margin")) continue;
    const copy = copyOf(text, mark.textContent ?? "");
    mark.after(copy);
    mark.addEventListener("click", (event) => highlightInPlace(copy, event));
    note.classList.add("in-margin");
    pairs.push({ id, note, copy });
  }
  // The visible copy gets the id, so that links to the note always work.
  function moveIds(): void {
    const inMargin = pairs[0] && getComputedStyle(pairs[0].copy).display !== "none";
    for (const { id, note, copy } of pairs) {
      (inMargin ? note : copy).removeAttribute("id");
      (inMargin ? copy : note).id = id;
    }
  }
  for (const name of ["resize", "afterprint"]) addEventListener(name, moveIds);
  moveIds();
}

function copyOf(text: Element, number: string): HTMLElement {
  const attributes = { class: "sidenote", tabindex: "-1", role: "note", "data-number": number };
  const copy = create("span", attributes, ...text.cloneNode(true).childNodes);
  for (const extra of copy.querySelectorAll(".footnote-backref, [id]")) extra.remove();
  return copy;
}

/** The note is beside its mark already, so the page need not jump. */
function highlightInPlace(copy: HTMLElement, event: Event): void {
  if (!copy.id) return;
  event.preventDefault();
  copy.focus({ preventScroll: true });
  copy.scrollIntoView({ block: "nearest" });
}
