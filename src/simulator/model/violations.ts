import { countEffects, saysDone } from "../language/observer.ts";
import { isAtRest, type Machine, type State } from "./machine/state.ts";

export const violationNames = ["duplicate", "lost", "unresolved", "stuck"] as const;
export type ViolationName = (typeof violationNames)[number];

export const meanings: Readonly<Record<ViolationName, string>> = {
  duplicate: "The warehouse has acted more than once on one intent.",
  lost: "The record claims success, but the warehouse has no effect.",
  unresolved: "Everyone has stopped, and the record does not claim success.",
  stuck: "No ordinary steps can bring this run to an end.",
};

/** The violations that one state shows by itself: all but `stuck`. */
export function violationsIn({ protocol, intent }: Machine, state: State): ViolationName[] {
  const effects = countEffects(state.warehouse, intent.id);
  const found: ViolationName[] = effects >= 2 ? ["duplicate"] : [];
  if (!isAtRest(state)) return found;
  if (!saysDone(protocol.sender, state.orchestrator, intent.id)) found.push("unresolved");
  else if (effects === 0) found.push("lost");
  return found;
}
