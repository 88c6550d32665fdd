import { countEffects } from "../language/observer.ts";
import { modelOf } from "../model/explorer/explore.ts";
import { SearchLimitError, search } from "../model/explorer/search.ts";
import { isAtRest } from "../model/machine/state.ts";
import { meanings, type ViolationName, violationsIn } from "../model/violations.ts";
import { type Grade, gradeOf } from "../trace/outcomes.ts";
import type { Play } from "./play.ts";

/** Small, since this search runs after every move. */
const MAX_STATES_AHEAD = 1000;
/** Each request in flight adds to the cost of every state. */
const MAX_FLIGHTS = 16;

const MEANINGS: Readonly<Record<Standing["word"], string>> = {
  ...meanings,
  right: "The run is over: one intent, one effect.",
  "in progress": "",
};

export interface Standing {
  readonly effects: number;
  readonly word: ViolationName | "right" | "in progress";
  readonly tone: Grade["tone"] | "orange" | "muted";
  readonly meaning: string;
}

/** N, and the verdict so far. N = 0 is no loss, and N = 1 no success, until the run is at rest. */
export function standingOf(play: Play): Standing {
  const effects = countEffects(play.state.warehouse, play.machine.intent.id);
  const word = wordFor(play);
  const grade = gradeOf(effects);
  const otherTone = word === "in progress" ? "muted" : "orange";
  return {
    effects,
    word,
    tone: word === grade.word ? grade.tone : otherTone,
    meaning: MEANINGS[word],
  };
}

function wordFor(play: Play): Standing["word"] {
  const [violation] = violationsIn(play.machine, play.state);
  if (violation) return violation;
  if (isAtRest(play.state)) return "right";
  return isKnownToBeStuck(play) ? "stuck" : "in progress";
}

function isKnownToBeStuck({ memory, state, workers }: Play): boolean {
  if (state.flights.length > MAX_FLIGHTS) return false;
  const bounds = { faults: [], budget: 0, workers, maxStates: MAX_STATES_AHEAD };
  try {
    const visits = [...search({ ...modelOf(memory, bounds), initial: state }, bounds)];
    return !visits.some((visit) => isAtRest(visit.state));
  } catch (error) {
    if (error instanceof SearchLimitError) return false;
    throw error;
  }
}
