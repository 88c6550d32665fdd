import { meaningOf, propertyNamesOf, resultsOf, violationsOfRun } from "../language/properties.ts";
import type { AllRows } from "../language/protocol.ts";
import { boundsFrom } from "../model/explorer/bounds.ts";
import { visitAll } from "../model/explorer/explore.ts";
import { isAtRest, rowsOf } from "../model/machine/state.ts";
import { type Grade, toneOf } from "../trace/outcomes.ts";
import { describeCounts } from "../trace/phrases.ts";
import { describeUnchecked } from "./catalogue.ts";
import type { Play } from "./play.ts";

/** Small, since this search runs after every move. */
const MAX_STATES_AHEAD = 1000;
/** Each request in flight adds to the cost of every state. */
const MAX_FLIGHTS = 16;

export interface Standing {
  /** Such as "N = 1". */
  readonly counts: string;
  /** The name of a violation, "right", "partly checked" or "so far". */
  readonly word: string;
  readonly tone: Grade["tone"] | "orange" | "muted";
  readonly meaning: string;
}

/** N, and the verdict so far. Only a run that is at rest can be called lost or right. */
export function standingOf(play: Play): Standing {
  const { protocol, state } = play;
  const counts = describeCounts(resultsOf(protocol, rowsOf(state)));
  const atRest = isAtRest(state);
  const earlierRows = (): AllRows[] =>
    play.turns.slice(0, play.position).map(({ before }) => rowsOf(before));
  const [first] = violationsOfRun(protocol, earlierRows, rowsOf(state), atRest);
  const word = first ?? (!atRest && isKnownToBeStuck(play) ? "stuck" : undefined);
  if (word) return { counts, word, tone: toneOf(word), meaning: meaningOf(protocol, word) };
  if (!atRest) return { counts, word: "so far", tone: "muted", meaning: "" };
  const unchecked = describeUnchecked(protocol);
  if (unchecked) return { counts, word: "partly checked", tone: "muted", meaning: unchecked };
  const meaning = "This one run violates nothing. Another order of steps may.";
  return { counts, word: "right", tone: "green", meaning };
}

function isKnownToBeStuck({ machine, protocol, state }: Play): boolean {
  if (state.flights.length > MAX_FLIGHTS || !propertyNamesOf(protocol).includes("stuck"))
    return false;
  const bounds = boundsFrom({ faults: [], budget: 0, maxStates: MAX_STATES_AHEAD });
  const visiting = visitAll(machine, bounds, () => [], state);
  let next = visiting.next();
  for (; !next.done; next = visiting.next()) {
    if (next.value.slice(-1).some((visit) => isAtRest(visit.state))) return false;
  }
  return !next.value.stop;
}
