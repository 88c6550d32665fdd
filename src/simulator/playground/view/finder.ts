import { count } from "../../../common/count.ts";
import { messageOf } from "../../../common/message-of.ts";
import type { ExploreOptions, Verdict } from "../../model/explorer/explore.ts";
import { faultNames, type Schedule } from "../../model/machine/schedule.ts";
import { usesClock } from "../clock.ts";
import { type Finding, findFailure } from "../find-failure.ts";
import { button, type Controls, create, group, type Panel } from "./dom.ts";

/** Lower than the explorer's own limit: a phone has to hold them all. */
const MAX_STATES = 200_000;
const BUDGETS = ["0", "1", "2", "3"];
const FIND = "Find a failure for me";

export function finder(controls: Controls, stepThrough: (schedule: Schedule) => void): Panel {
  const bounds = boundsForm();
  const summary = create("div", { class: "pg-finding", role: "status" });
  // Outside the live region, which would read out every count.
  const progress = create("span", { class: "pg-progress" });
  const failures = create("div", { class: "pg-choices" });
  let running: AbortController | undefined;
  let subject = "";

  const present = ({ summary: text, verdict }: Finding): void => {
    running = undefined;
    start.replaceChildren(FIND);
    progress.replaceChildren();
    const caveat = verdict && usesClock(controls.current()) ? " It adds no waits of its own." : "";
    summary.replaceChildren(text + caveat);
    failures.replaceChildren(...(verdict ? failureButtons(verdict, stepThrough) : []));
  };

  const search = async (): Promise<void> => {
    const { protocol, workers } = controls.current();
    present({ summary: "Searching." });
    const own = new AbortController();
    running = own;
    start.replaceChildren("Cancel the search");
    const finding = await findFailure(
      protocol,
      { ...bounds.read(), workers, maxStates: MAX_STATES },
      { signal: own.signal, onProgress: (count) => progress.replaceChildren(`${count} states`) },
    ).catch((error: unknown): Finding => ({ summary: messageOf(error) }));
    if (running === own) present(finding);
  };

  const start = button(FIND, () => (running ? running.abort() : void search()));
  const row = create("div", { class: "pg-row" }, start, progress);
  return {
    element: group("finder", "The explorer", row, summary, failures, bounds.element),
    show({ protocol, workers }) {
      // A finding is about one protocol with one number of workers.
      if (subject === `${workers} ${protocol.name}`) return;
      subject = `${workers} ${protocol.name}`;
      running?.abort();
      present({ summary: "" });
    },
  };
}

function failureButtons(verdict: Verdict, stepThrough: (schedule: Schedule) => void): Node[] {
  return Object.entries(verdict.violations).map(([name, { faults, schedule }]) => {
    const size = `${count(faults, "fault")}, ${count(schedule.steps.length, "step")}`;
    return button(`Step through “${name}” (${size})`, () => stepThrough(schedule));
  });
}

function boundsForm(): { element: HTMLElement; read(): ExploreOptions } {
  const budget = create("select", {}, ...BUDGETS.map((count) => create("option", {}, count)));
  budget.value = "2";
  const boxes = faultNames.map((value) =>
    create("input", { type: "checkbox", value, checked: "" }),
  );
  const labels = boxes.map((box) => create("label", {}, box, ` ${box.value}`));
  const most = create("label", {}, "Most faults in one schedule ", budget);
  return {
    element: create(
      "details",
      {},
      create("summary", {}, "Bounds of the search"),
      create("div", { class: "pg-row" }, most, ...labels),
    ),
    read: () => ({
      budget: Number(budget.value),
      faults: boxes.filter((box) => box.checked).map((box) => box.value),
    }),
  };
}
