import { type CodeLocation, senderListing, warehouseListing } from "../code-locations.ts";
import type { Listings } from "../listings.ts";
import type { Play } from "../play.ts";
import { button, create, type Panel, reveal, scroller } from "./dom.ts";

/** So that a marked line is seen with its neighbours. */
const MARGIN = 40;

const SIDES = [
  { title: "The sender’s code", markedIn: senderListing },
  { title: "The warehouse’s code", markedIn: warehouseListing },
] as const;
type Side = (typeof SIDES)[number];

/** The code of one side, with a mark on each line at which somebody stands. */
export function listing(library: { readonly listings: Listings }): Panel {
  const tabs = create("div", { class: "pg-row" });
  const notes = create("span", { class: "pg-notes" });
  const box = scroller("Code, line by line");
  const code = box.appendChild(create("pre"));
  const element = create("div", { class: "pg-listing" }, tabs, box);
  let earlier: readonly CodeLocation[] = [];
  const hasMoved = ({ who, line }: CodeLocation): boolean =>
    !earlier.some((place) => place.who === who && place.line === line);

  function showSide(play: Play, side: Side): void {
    const { text, html, places } = side.markedIn(play, library.listings);
    const coloured = html?.split("\n");
    const lines = text.split("\n").map((line, index) => {
      const shown = create("span", {}, line);
      // The build made this HTML, and escaped the source.
      if (coloured) shown.innerHTML = coloured[index] ?? "";
      return mark(shown, index, places);
    });
    for (const tab of tabs.querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", String(tab.textContent === side.title));
    }
    const told = places.map(({ who, doing }) => `${who} ${doing}`).join("; ");
    notes.replaceChildren(told || "no request is in flight");
    code.replaceChildren(...lines);
    for (const { line = -1 } of [...places, ...places.filter(hasMoved)]) {
      reveal(box, lines[line], MARGIN);
    }
    earlier = places;
  }

  return {
    element,
    show(play) {
      const sides = SIDES.filter(({ markedIn }) => markedIn(play, library.listings).text);
      const { places } = warehouseListing(play, library.listings);
      const side = places.some(({ line }) => line !== undefined) ? SIDES[1] : sides[0];
      const buttons = sides.map((each) => button(each.title, () => showSide(play, each)));
      tabs.replaceChildren(...buttons, notes);
      element.hidden = !side;
      if (side) showSide(play, side);
    },
  };
}

function mark(line: HTMLElement, index: number, places: readonly CodeLocation[]): HTMLElement {
  const here = places.filter((place) => place.line === index);
  if (here.length > 0) line.setAttribute("aria-current", "step");
  if (places.length > 1) line.append(...here.flatMap(({ who }) => [" ", create("small", {}, who)]));
  return line;
}
