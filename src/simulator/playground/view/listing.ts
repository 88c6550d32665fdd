import type { CodeLocation, MarkedListing } from "../code-locations.ts";
import type { Play } from "../play.ts";
import { create, group, type Panel, reveal, scroller } from "./dom.ts";

/** So that a marked line is seen with its neighbours. */
const MARGIN = 40;

/** Source code, with a mark on each line at which somebody stands. */
export function listing(title: string, markedIn: (play: Play) => MarkedListing): Panel {
  const notes = create("div", { class: "pg-notes" });
  const box = scroller(`${title}, line by line`);
  const code = box.appendChild(create("pre"));
  const element = group("listing", title, box, notes);
  let earlier: readonly CodeLocation[] = [];
  const hasMoved = ({ who, line }: CodeLocation): boolean =>
    !earlier.some((place) => place.who === who && place.line === line);
  return {
    element,
    show(play) {
      const { text, html, places } = markedIn(play);
      const coloured = html?.split("\n");
      const lines = text.split("\n").map((line, index) => {
        const shown = create("span", {}, line);
        // The build made this HTML, and escaped the source.
        if (coloured) shown.innerHTML = coloured[index] ?? "";
        return mark(shown, index, places);
      });
      const told = places.map(({ who, doing }) => `${who} ${doing}`).join("; ");
      element.hidden = text === "";
      notes.replaceChildren(told || "no request is in flight");
      code.replaceChildren(...lines);
      for (const { line = -1 } of [...places, ...places.filter(hasMoved)]) {
        reveal(box, lines[line], MARGIN);
      }
      earlier = places;
    },
  };
}

function mark(line: HTMLElement, index: number, places: readonly CodeLocation[]): HTMLElement {
  const here = places.filter((place) => place.line === index);
  if (here.length > 0) line.setAttribute("aria-current", "step");
  if (places.length > 1) line.append(...here.flatMap(({ who }) => [" ", create("small", {}, who)]));
  return line;
}
