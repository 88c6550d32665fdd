// Finds an id or a time that a protocol keeps in memory that we cannot reset: a variable of a plain
// object, or `globalThis`. Such a protocol does the same on every rerun, so reruns cannot reveal
// it. Its first runs therefore get ids and times with a mark, which the search itself never gives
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

/** Call this before the search. The machine then refuses any step that holds a marked value. */
export function refuseKeptValues(machine: Machine, bounds: Bounds): void {
  const marked = Number(`${MARK}500`);
  const start = copyOfState({ ...machine.start(1), freshIds: marked, clock: marked });
  sampleStates(machine, bounds.budget > 0 ? bounds : { ...bounds, faults: [] }, start);
  machine.histories.checkText = (text) => {
    if (!text.includes(MARK)) return;
    throw new UsageError(
      "The protocol keeps a freshId() or a time in a variable that outlives its pass. A real crash " +
        "would lose that memory. Keep it in a table.",
    );
  };
}
