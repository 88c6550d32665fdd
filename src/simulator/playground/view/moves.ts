import type { Step } from "../../model/machine/steps.ts";
import { type Choice, choicesIn } from "../choices.ts";
import type { Play } from "../play.ts";
import { button, type Controls, create, group, type Panel, reveal } from "./dom.ts";

/** The buttons for what can happen next: ordinary steps, and faults apart from them. */
export function moves(controls: Controls): Panel {
  const steps = create("div", { class: "pg-choices" });
  const rare = create("div", { class: "pg-choices" });
  const summary = create("summary");
  const more = create("details", { class: "pg-more" }, summary, rare);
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
    (next ?? end).focus({ preventScroll: true });
    element.scrollTop = 0;
    reveal(element, next);
  };

  const element = create(
    "div",
    { class: "pg-moves" },
    group("steps", "Ordinary steps", steps, time),
    group("faults", "Faults", faults),
    more,
  );
  return {
    element,
    show(play) {
      buttons = choicesIn(play).map((choice) => {
        const press = button(choice.label, () => take(choice));
        press.dataset.kind = choice.kind;
        if (play.isNext(choice.step)) press.append(" ", create("small", {}, "next"));
        return [choice, press];
      });
      const boxOf = ({ kind, isRare, step }: Choice): HTMLElement => {
        if (isRare && !play.isNext(step)) return rare;
        return { step: steps, part: steps, time, fault: faults }[kind];
      };
      for (const box of [steps, time, faults, rare]) box.replaceChildren();
      for (const [choice, press] of buttons) boxOf(choice).append(press);
      if (!steps.hasChildNodes()) steps.append(end);
      if (!faults.hasChildNodes())
        faults.append(create("div", { class: "pg-empty" }, "None here."));
      if (time.hasChildNodes()) time.append(`Clock: ${play.state.clock} s`);
      more.hidden = !rare.hasChildNodes();
      summary.replaceChildren(`More faults and smaller steps (${rare.childElementCount})`);
      reveal(element, buttons.find(([{ step }]) => play.isNext(step))?.[1]);
    },
  };
}

function workerBehind({ state }: Play, step: Step): number | undefined {
  if ("worker" in step) return step.worker;
  return state.flights.find(({ number }) => "request" in step && number === step.request)?.waiter;
}
