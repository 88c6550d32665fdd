// Finds an id, a time or a worker's name that a protocol keeps in memory that we cannot reset, such
// as a variable of a plain object. Such a protocol does the same on every rerun, so reruns cannot
// reveal it. Its first runs therefore get values with a mark, which the search itself never gives
// out. If the mark shows up later, the value was kept.
import { UsageError } from "../../../common/errors.ts";
import type { Machine } from "../machine/machine.ts";
import { copyOfState } from "../machine/state.ts";
import type { Bounds } from "./bounds.ts";
import { sampleStates } from "./sample-runs.ts";

/**
 * With three more digits it still fits in 31 bits. After one larger number, V8 would allocate the
 * clock and the counter of ids apart from every state.
 */
const MARK = "1038172";
const STEPS_AFTER_A_FAULT = 3;

/** Call this before the search. The machine then refuses any step that holds a marked value. */
export function refuseKeptValues(machine: Machine, bounds: Bounds): void {
  const marked = Number(`${MARK}500`);
  // The count of renames is part of a worker's name.
  const renames = [Number(`${MARK}0`)];
  const start = copyOfState({ ...machine.start(1), freshIds: marked, clock: marked, renames });
  sampleStates(
    machine,
    bounds.budget > 0 ? bounds : { ...bounds, faults: [] },
    start,
    STEPS_AFTER_A_FAULT,
  );
  machine.histories.checkText = (text) => {
    if (!text.includes(MARK)) return;
    throw new UsageError(
      "The protocol keeps a freshId(), a time or job.worker in a variable that outlives its pass. " +
        "A real crash would lose that memory. Keep it in a table.",
    );
  };
}
