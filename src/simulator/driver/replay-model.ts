// The part of a replay that needs only the model.
import type { AllRows, Protocol } from "../language/protocol.ts";
import { Machine } from "../model/machine/machine.ts";
import type { Schedule } from "../model/machine/schedule.ts";
import { isAtRest, rowsOf } from "../model/machine/state.ts";
import { checkFit, type Moved, take } from "../model/machine/transition.ts";
import { traceOf } from "../trace/trace.ts";
import { type CaseResult, type CaseSetup, concludeCase, type StoreName } from "./case.ts";

export interface ReplayResult extends CaseResult {
  /** What both databases had committed: before the first step, then after each one. */
  readonly rowsByStep: readonly AllRows[];
  readonly atRest: boolean;
  /** Where it ran. */
  readonly store: StoreName;
}

/** Takes a schedule on the model, and gives its start and then each step. See `Machine.leavesGaps`. */
export function movesOf(
  protocol: Protocol,
  { workers, steps }: Schedule,
  leavesGaps: boolean,
): Moved[] {
  const machine = Object.assign(new Machine(protocol), { leavesGaps });
  const moves: Moved[] = [{ state: machine.start(workers), events: [], calls: [] }];
  for (const [index, step] of steps.entries()) {
    const { state } = moves[index] as Moved;
    checkFit(machine, state, step, index + 1);
    moves.push(take(machine, state, step));
  }
  return moves;
}

export async function concludeReplay(
  setup: CaseSetup,
  moves: readonly Moved[],
): Promise<ReplayResult> {
  const { state } = moves.at(-1) as Moved;
  const events = moves.flatMap((moved) => moved.events);
  const trace = traceOf(setup.protocol, state.workers.length, events);
  const end = { rowsByStep: moves.map((moved) => rowsOf(moved.state)), atRest: isAtRest(state) };
  return { ...(await concludeCase(setup, trace, end)), ...end, store: setup.store };
}
