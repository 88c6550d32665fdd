import { scroller } from "./dom.ts";

const SVG = "http://www.w3.org/2000/svg";

/** The sequence diagram, in a box of its own so that nothing moves as it grows. */
export class Sequence {
  readonly element: HTMLElement = scroller("Sequence diagram");

  constructor() {
    this.element.classList.add("pg-sequence");
  }

  /** `svg` is from `diagram`, which escapes all the text that it draws. */
  show(svg: string): void {
    this.element.innerHTML = svg;
    this.element.scrollTop = this.element.scrollHeight;
  }

  /** Frames the rows between two heights of the drawing, and fades those below, if any are to come. */
  showStep(svg: string, top: number, bottom: number, isLast: boolean): void {
    const { element } = this;
    const { scrollTop } = element;
    element.innerHTML = svg;
    const drawing = element.firstElementChild as SVGSVGElement;
    const cover = (name: string, y: number, height: number | string): Element => {
      const rect = drawing.appendChild(document.createElementNS(SVG, "rect"));
      const attributes = { class: name, y, height, width: "100%", rx: 4 };
      for (const [key, value] of Object.entries(attributes)) rect.setAttribute(key, String(value));
      return rect;
    };
    if (!isLast) cover("pg-future", bottom, "100%");
    const present = cover("pg-present", top, bottom - top).getBoundingClientRect();
    const overhang = present.bottom - element.getBoundingClientRect().bottom + element.scrollTop;
    // It scrolls only when it must, and keeps some of what led here in view.
    const [least, most] = [overhang + 24, overhang + element.clientHeight / 2];
    element.scrollTop = Math.max(least, Math.min(scrollTop, most));
  }
}
