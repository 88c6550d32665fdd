// A protocol that keeps its first fresh id in a variable does the same on every rerun, so reruns
// cannot reveal it. Its first runs therefore get ids with a mark, which the search never gives out.
import { UsageError } from "../../../common/errors.ts";
import type { Machine } from "../machine/machine.ts";
import type { Bounds } from "./bounds.ts";
import { sampleStates } from "./sample-runs.ts";

const MARK = "90817263";

/** Call this before the search. The machine then refuses any step that holds a marked id. */
export function refuseKeptIds(machine: Machine, bounds: Bounds): void {
  const start = { ...machine.start(1), freshIds: Number(`${MARK}000`) };
  sampleStates(machine, bounds.budget > 0 ? bounds : { ...bounds, faults: [] }, start);
  machine.histories.checkText = (text) => {
    if (!text.includes(MARK)) return;
    throw new UsageError(
      "The protocol keeps a freshId() in a variable that outlives its pass. A real crash would " +
        "lose it. Keep it in a table.",
    );
  };
}
