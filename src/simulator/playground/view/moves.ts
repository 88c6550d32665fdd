import type { Step } from "../../model/machine/steps.ts";
import { type Choice, choicesIn } from "../choices.ts";
import type { Play } from "../play.ts";
import { button, type Controls, create, group, type Panel } from "./dom.ts";

/** The buttons for what can happen next: ordinary steps, and faults apart from them. */
export function moves(controls: Controls): Panel {
  const steps = create("div", { class: "pg-choices" });
  const parts = create("div", { class: "pg-choices" });
  const time = create("div", { class: "pg-time" });
  const faults = create("div", { class: "pg-choices" });
  const end = create("div", { class: "pg-empty", tabindex: "-1" }, "The run is over.");
  let buttons: [Choice, HTMLButtonElement][] = [];

  // The pressed button is gone, so the focus goes on to the one most likely to be wanted next.
  const take = ({ step, kind, label }: Choice): void => {
    const worker = workerBehind(controls.current(), step);
    controls.change((play) => play.take(step));
    const play = controls.current();
    const [, next] =
      buttons.find(([choice]) => play.isNext(choice.step)) ??
      buttons.find(([choice]) => kind === "time" && choice.label === label) ??
      buttons.find(([each]) => each.kind === "step" && workerBehind(play, each.step) === worker) ??
      buttons.find(([choice]) => choice.kind === "step") ??
      [];
    (next ?? end).focus();
  };

  const fill = (box: HTMLElement, kind: Choice["kind"], ...otherwise: Node[]): void => {
    const own = buttons.filter(([choice]) => choice.kind === kind).map(([, element]) => element);
    box.replaceChildren(...(own.length > 0 ? own : otherwise));
  };

  return {
    element: create(
      "div",
      { class: "pg-moves" },
      group("steps", "Ordinary steps", steps, parts, time),
      group("faults", "Faults", faults),
    ),
    show(play) {
      buttons = choicesIn(play).map((choice) => {
        const element = button(choice.label, () => take(choice));
        if (play.isNext(choice.step)) element.append(" ", create("small", {}, "next"));
        return [choice, element];
      });
      fill(steps, "step", end);
      fill(parts, "part");
      fill(time, "time");
      fill(faults, "fault", create("div", { class: "pg-empty" }, "None is possible."));
      if (time.hasChildNodes()) time.append(`Clock: ${play.state.clock} s`);
    },
  };
}

function workerBehind({ state }: Play, step: Step): number | undefined {
  if ("worker" in step) return step.worker;
  return state.flights.find(({ number }) => "request" in step && number === step.request)?.waiter;
}
