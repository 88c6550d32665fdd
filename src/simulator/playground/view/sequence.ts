import { diagram } from "../../trace/diagram/diagram.ts";
import type { Play } from "../play.ts";
import type { Standing } from "../standing.ts";
import { group, scroller } from "./dom.ts";

/** The sequence diagram, in a box of its own so that nothing moves as it grows. */
export class Sequence {
  private readonly box = scroller("Sequence diagram");
  readonly element: HTMLElement = group("sequence", "Trace", this.box);

  show(play: Play, { word }: Standing): void {
    const ending = word === "in progress" ? false : word === "right" ? undefined : word;
    // `diagram` escapes all the text that it draws.
    this.box.innerHTML = diagram(play.trace, { ending });
    this.box.scrollTop = this.box.scrollHeight;
  }
}
