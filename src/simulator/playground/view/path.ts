import { isFault } from "../../model/machine/steps.ts";
import { labelOf } from "../choices.ts";
import { button, type Controls, create, group, type Panel, reveal } from "./dom.ts";

/** The schedule as a list. Pressing a step goes to the moment after it. */
export function path(controls: Controls): Panel {
  const list = create("ol");
  const box = create("div", { class: "pg-scroll" });
  const currentStep = (): HTMLElement | null => list.querySelector("[aria-current]");
  const goTo = (position: number): void => {
    controls.change((play) => play.at(position));
    currentStep()?.focus();
  };
  return {
    element: group("path", "The schedule", box),
    show(play) {
      const items = play.turns.map(({ step, before }, index) => {
        const element = button(labelOf(play, before, step), () => goTo(index + 1));
        if (isFault(step)) element.append(" ", create("small", {}, "fault"));
        if (index + 1 === play.position) element.setAttribute("aria-current", "step");
        return create("li", index < play.position ? {} : { class: "pg-ahead" }, element);
      });
      list.replaceChildren(...items);
      const empty = create("div", { class: "pg-empty" }, "No step has been taken.");
      box.replaceChildren(items.length > 0 ? list : empty);
      reveal(box, currentStep() ?? list.querySelector("li"));
    },
  };
}
