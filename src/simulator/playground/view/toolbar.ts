import { count } from "../../../common/count.ts";
import type { Protocol } from "../../language/protocol.ts";
import { MAX_WORKERS, scheduleOf } from "../../model/machine/schedule.ts";
import { Play } from "../play.ts";
import { button, type Controls, create, type Panel, setEnabled } from "./dom.ts";

export interface Toolbar extends Panel {
  focusForward(): void;
}

export function toolbar(protocols: ReadonlyMap<string, Protocol>, controls: Controls): Toolbar {
  const { change, current } = controls;
  const options = [...protocols.keys()].map((name) => create("option", { value: name }, name));
  const select = create("select", {}, ...options);
  select.addEventListener("change", () => {
    const protocol = protocols.get(select.value) as Protocol;
    change(({ workers }) => Play.of(protocol, scheduleOf([], workers)), "A new run begins.");
  });

  const addWorkers = (more: number): void => {
    const workers = current().workers + more;
    change((play) => play.withWorkers(workers), `The run has ${count(workers, "worker")}.`);
  };
  const add = button("Add a worker", () => addWorkers(1));
  const remove = button("Remove a worker", () => addWorkers(-1));
  const undo = button("Undo", () =>
    change((play) => play.at(play.position - 1), `Step ${current().position} is undone.`),
  );
  const forward = button("Forward", () => change((play) => play.at(play.position + 1)));
  const reset = button("Reset", () =>
    change((play) => Play.of(play.protocol), "A new run begins."),
  );

  return {
    element: create(
      "div",
      { class: "pg-toolbar" },
      create("label", {}, "Protocol ", select),
      create("div", {}, add, remove),
      create("div", {}, undo, forward, reset),
    ),
    show(play) {
      select.value = play.protocol.name;
      setEnabled(add, play.workers < MAX_WORKERS);
      setEnabled(remove, play.workers > 1 && play.lastWorkerIsUnused);
      setEnabled(undo, play.lastTurn !== undefined);
      setEnabled(forward, play.nextTurn !== undefined);
    },
    focusForward: () => forward.focus({ preventScroll: true }),
  };
}
