import { count } from "../../../common/wording.ts";
import { MAX_WORKERS } from "../../model/machine/schedule.ts";
import { Play } from "../play.ts";
import { button, type Controls, create, type Panel, repeatButton, setEnabled } from "./dom.ts";

export interface Toolbar extends Panel {
  focusForward(): void;
}

export function toolbar(controls: Controls): Toolbar {
  const { change, current } = controls;
  const workerButton = (text: string, name: string, more: number): HTMLButtonElement => {
    const element = button(text, () => {
      const workers = current().workers + more;
      change((play) => play.withWorkers(workers), `The run has ${count(workers, "worker")}.`);
    });
    element.ariaLabel = element.title = name;
    return element;
  };
  const add = workerButton("+ Worker", "Add a worker", 1);
  const remove = workerButton("− Worker", "Remove a worker", -1);
  const undo = repeatButton("Undo", controls.undo);
  const forward = repeatButton("Forward", () => change((play) => play.at(play.position + 1)));
  const reset = button("Reset", () => controls.restart((play) => Play.of(play.protocol)));

  return {
    element: create("div", { class: "pg-toolbar" }, undo, forward, reset, add, remove),
    show(play) {
      setEnabled(add, play.workers < MAX_WORKERS);
      setEnabled(remove, play.workers > 1 && play.lastWorkerIsUnused);
      setEnabled(undo, controls.canUndo());
      setEnabled(forward, play.nextTurn !== undefined);
    },
    focusForward: () => forward.focus({ preventScroll: true }),
  };
}
