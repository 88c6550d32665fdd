import { intentsOf } from "../../language/observer.ts";
import type { AllRows, Protocol } from "../../language/protocol.ts";
import { rowsAlong, tablesIn } from "../../model/rows-along.ts";
import { type DiagramOptions, drawingOf } from "../../trace/diagram/diagram.ts";
import type { Trace } from "../../trace/trace.ts";
import { cut, frameEnds, newsOf, standingAt } from "../frames.ts";
import { Databases } from "./databases.ts";
import { create, repeatButton, setEnabled } from "./dom.ts";
import { Sequence } from "./sequence.ts";
import { Status } from "./status.ts";

/** Just below the lanes' headings. */
const FIRST_ROW_TOP = 34;

export interface Stepper {
  readonly element: HTMLElement;
  /** How many of the trace's events have happened. */
  happened(): number;
  /** Call it once the element is in the page. */
  enter(): void;
}

/** Goes back and forth in a trace that was recorded. It runs no protocol. */
export function stepper(
  trace: Trace,
  options: DiagramOptions,
  protocol: Protocol | undefined,
  exits: readonly HTMLElement[],
): Stepper {
  const { svg, bottoms } = drawingOf(trace, options);
  const ends = frameEnds(trace, bottoms);
  const last = ends.length - 1;
  const tables = tablesIn(trace, protocol);
  const rows = rowsAlong(trace, tables);
  const intents = protocol ? intentsOf(protocol) : [];
  const [status, sequence, databases] = [new Status(), new Sequence(), new Databases()];
  const slider = create("input", { type: "range", max: String(last), "aria-label": "Step" });
  const counter = create("span", { class: "pg-counter" });
  const back = repeatButton("Back", () => goTo(step - 1));
  const next = repeatButton("Next", () => goTo(step + 1));
  next.className = "pg-primary";
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  let step = 1;

  function goTo(target: number): void {
    step = target;
    const [from, to] = [ends[step - 1] ?? 0, ends[step] ?? 0];
    const news = step > 0 ? newsOf(cut(trace, from, to)) : "Nothing has happened yet.";
    slider.value = String(step);
    counter.replaceChildren(`${step} of ${last}`);
    setEnabled(back, step > 0);
    setEnabled(next, step < last);
    status.show(standingAt(trace, to, options), news);
    const [before, after] = [rows[from], rows[to]] as [AllRows, AllRows];
    databases.show({ tables, before, after, trace: cut(trace, 0, to), intents });
    const bottomAt = (length: number): number => bottoms[length - 1] ?? FIRST_ROW_TOP;
    sequence.showStep(svg, bottomAt(from), bottomAt(to), step === last);
  }

  const controls = create(
    "div",
    { class: "pg-transport" },
    create("div", {}, back, next, slider, counter),
    create("div", {}, ...exits),
  );
  const parts = [status.element, sequence.element, databases.element, controls];
  return {
    element: create(
      "div",
      { class: "pg pg-stepper", role: "group", "aria-label": "The trace, step by step" },
      create("div", { class: "pg-board" }, ...parts),
    ),
    happened: () => ends[step] ?? 0,
    enter() {
      goTo(step);
      next.focus({ preventScroll: true });
    },
  };
}
