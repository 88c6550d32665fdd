import { messageOf } from "../../../common/errors.ts";
import { count } from "../../../common/wording.ts";
import {
  DEFAULT_BOUNDS,
  type ExploreOptions,
  isolationLevels,
} from "../../model/explorer/bounds.ts";
import type { Verdict } from "../../model/explorer/verdict.ts";
import { MAX_WORKERS, type Schedule } from "../../model/machine/schedule.ts";
import { faultNames } from "../../model/machine/steps.ts";
import { describeViolation } from "../../trace/outcomes.ts";
import { type Finding, findFailure } from "../find-failure.ts";
import { Play } from "../play.ts";
import { button, type Controls, create, group, type Panel } from "./dom.ts";

/** Lower than the explorer's own limit: a phone has to hold them all. */
const MAX_STATES = 200_000;
const BUDGETS = [0, 1, 2, 3];
const WORKERS = Array.from({ length: MAX_WORKERS }, (_, index) => index + 1);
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
    present({ summary: "Searching." });
    const own = new AbortController();
    running = own;
    start.replaceChildren("Cancel the search");
    const finding = await findFailure(
      controls.current().protocol,
      { ...bounds.read(), maxStates: MAX_STATES },
      { signal: own.signal, onProgress: (count) => progress.replaceChildren(`${count} states`) },
    ).catch((error: unknown): Finding => ({ summary: messageOf(error) }));
    if (running === own) present(finding);
  };

  // A finding is about one protocol and one set of bounds.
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
      const workers = Math.max(play.workers, DEFAULT_BOUNDS.workers);
      const next = `${workers} ${play.protocol.name}`;
      if (subject === next) return;
      subject = next;
      bounds.workers.value = String(workers);
      forget();
    },
  };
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

interface BoundsForm {
  readonly element: HTMLElement;
  readonly workers: HTMLSelectElement;
  read(): ExploreOptions;
}

function boundsForm(): BoundsForm {
  const [workers, budget, isolation] = [menu(WORKERS), menu(BUDGETS), menu(isolationLevels)];
  budget.value = String(DEFAULT_BOUNDS.budget);
  const boxes = faultNames.map((value) =>
    create("input", { type: "checkbox", value, checked: "" }),
  );
  const fields = create(
    "div",
    { class: "pg-row" },
    create("label", {}, "Most workers ", workers),
    create("label", {}, "Most faults in one schedule ", budget),
    create("label", {}, "Isolation ", isolation),
    ...boxes.map((box) => create("label", {}, box, ` ${box.value}`)),
  );
  return {
    element: create("details", {}, create("summary", {}, "Bounds of the search"), fields),
    workers,
    read: () => ({
      workers: Number(workers.value),
      budget: Number(budget.value),
      isolation: isolation.value,
      faults: boxes.filter((box) => box.checked).map((box) => box.value),
    }),
  };
}

function menu(values: readonly (string | number)[]): HTMLSelectElement {
  return create("select", {}, ...values.map((value) => create("option", {}, String(value))));
}
