import { messageOf } from "../../../common/errors.ts";
import { count } from "../../../common/wording.ts";
import {
  DEFAULT_BOUNDS,
  type ExploreOptions,
  isolationLevels,
} from "../../model/explorer/bounds.ts";
import type { Verdict } from "../../model/explorer/verdict.ts";
import type { Schedule } from "../../model/machine/schedule.ts";
import { faultNames } from "../../model/machine/steps.ts";
import { describeViolation } from "../../trace/outcomes.ts";
import { type Finding, findFailure } from "../find-failure.ts";
import { Play } from "../play.ts";
import { button, type Controls, create, group, type Panel } from "./dom.ts";

/** Lower than the explorer's own limit: a phone has to hold them all. */
const MAX_STATES = 200_000;
const BUDGETS = ["0", "1", "2", "3"];
const FIND = "Find a failure for me";

export function finder(controls: Controls, stepThrough: (found: Play) => void): Panel {
  const bounds = boundsForm();
  const summary = create("div", { class: "pg-finding", role: "status" });
  // Outside the live region, which would read out every count.
  const progress = create("span", { class: "pg-progress" });
  const failures = create("div", { class: "pg-choices" });
  let running: AbortController | undefined;
  let subject = "";

  const present = ({ summary: text, conditions = [], verdict }: Finding): void => {
    running = undefined;
    start.replaceChildren(FIND);
    progress.replaceChildren();
    const items = conditions.map((sentence) => create("li", {}, sentence));
    summary.replaceChildren(text, ...(verdict ? [create("ul", {}, ...items)] : []));
    const load = (schedule: Schedule): void =>
      stepThrough(Play.of(controls.current().protocol, schedule));
    failures.replaceChildren(...(verdict ? failureButtons(verdict, load) : []));
  };

  const search = async (): Promise<void> => {
    const play = controls.current();
    present({ summary: "Searching." });
    const own = new AbortController();
    running = own;
    start.replaceChildren("Cancel the search");
    const finding = await findFailure(
      play.protocol,
      { ...bounds.read(), workers: workersFor(play), maxStates: MAX_STATES },
      { signal: own.signal, onProgress: (count) => progress.replaceChildren(`${count} states`) },
    ).catch((error: unknown): Finding => ({ summary: messageOf(error) }));
    if (running === own) present(finding);
  };

  // A finding is about one protocol, one number of workers and one set of bounds.
  const forget = (): void => {
    running?.abort();
    present({ summary: "" });
  };
  bounds.element.addEventListener("change", forget);

  const start = button(FIND, () => (running ? running.abort() : void search()));
  start.className = "pg-primary";
  const row = create("div", { class: "pg-row" }, start, progress);
  return {
    element: group("finder", "The explorer", row, failures, summary, bounds.element),
    show(play) {
      const next = `${workersFor(play)} ${play.protocol.name}`;
      if (subject === next) return;
      subject = next;
      forget();
    },
  };
}

function workersFor(play: Play): number {
  return Math.max(play.workers, DEFAULT_BOUNDS.workers);
}

function failureButtons(verdict: Verdict, stepThrough: (schedule: Schedule) => void): Node[] {
  return Object.entries(verdict.violations).flatMap(([name, found]) => {
    if (!found || found.unreached) return [];
    const { faults, schedule } = found;
    const size = `${count(faults, "fault")}, ${count(schedule.steps.length, "step")}`;
    return button(`Step through: ${describeViolation(name)} (${size})`, () =>
      stepThrough(schedule),
    );
  });
}

function boundsForm(): { element: HTMLElement; read(): ExploreOptions } {
  const budget = create("select", {}, ...BUDGETS.map((count) => create("option", {}, count)));
  budget.value = String(DEFAULT_BOUNDS.budget);
  const boxes = faultNames.map((value) =>
    create("input", { type: "checkbox", value, checked: "" }),
  );
  const labels = boxes.map((box) => create("label", {}, box, ` ${box.value}`));
  const most = create("label", {}, "Most faults in one schedule ", budget);
  const isolation = create(
    "select",
    {},
    ...isolationLevels.map((name) => create("option", {}, name)),
  );
  return {
    element: create(
      "details",
      {},
      create("summary", {}, "Bounds of the search"),
      create(
        "div",
        { class: "pg-row" },
        most,
        create("label", {}, "Isolation ", isolation),
        ...labels,
      ),
    ),
    read: () => ({
      budget: Number(budget.value),
      isolation: isolation.value,
      faults: boxes.filter((box) => box.checked).map((box) => box.value),
    }),
  };
}
