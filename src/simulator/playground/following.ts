// Finds the schedule of the model that gives a recorded trace. A reader can then stop anywhere in
// that trace, and choose other steps from there.
import type { Protocol } from "../language/protocol.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import { scheduleOf } from "../model/machine/schedule.ts";
import type { Step } from "../model/machine/steps.ts";
import { eventsOf, type Trace, type TraceEvent } from "../trace/trace.ts";
import { Play } from "./play.ts";

/** Enough for any trace that the model can give, since nearly every wrong step is noticed at once. */
const MAX_TRIES = 2000;

/** The run of the model that has the events of this trace, if there is one. */
export function playFollowing(protocol: Protocol, trace: Trace): Play | undefined {
  const wanted = landmarksOf(trace.events);
  const waits = eventsOf(trace, "wait").map(
    ({ seconds, paused }): Step => ({ action: paused ? "pause" : "wait", seconds }),
  );
  let tries = 0;
  function from(play: Play, matched: number): Play | undefined {
    for (const step of [...possibleSteps(play.machine, play.state), ...waits]) {
      if (++tries > MAX_TRIES) return undefined;
      const next = play.take(step);
      const landmarks = landmarksOf(next.lastTurn?.events ?? []);
      const fits = landmarks.every((landmark, index) => landmark === wanted[matched + index]);
      const isIdle = landmarks.length === 0 && step.action !== "finish";
      const found = fits && !isIdle && from(next, matched + landmarks.length);
      if (found) return found;
    }
    return matched === wanted.length ? play : undefined;
  }
  return from(Play.of(protocol, scheduleOf([], trace.workers)), 0);
}

/** The play after the last step that the first `length` events show in full. */
export function playAt(play: Play, trace: Trace, length: number): Play {
  if (length === trace.events.length) return play.at(play.turns.length);
  // Real processes add, omit and reorder events, so each turn looks for its own among the rest.
  const seen = landmarksOf(trace.events.slice(0, length));
  const unseen = landmarksOf(trace.events.slice(length));
  let position = 0;
  for (const [index, { events }] of play.turns.entries()) {
    const landmarks = landmarksOf(events);
    const missing = landmarks.filter((landmark) => !remove(seen, landmark));
    if (missing.some((landmark) => unseen.includes(landmark))) break;
    if (missing.length < landmarks.length) position = index + 1;
    else if (landmarks.length > 0) break;
  }
  return play.at(position);
}

function remove(list: string[], item: string): boolean {
  return list.includes(item) && list.splice(list.indexOf(item), 1).length > 0;
}

/**
 * A landmark is an event with only the fields on which all drivers agree, as JSON. Events that
 * follow from others, such as the start of a pass, are left out.
 */
function landmarksOf(events: readonly TraceEvent[]): string[] {
  return events
    .filter(({ kind }) => !["pass", "finish", "boundary", "receive"].includes(kind))
    .map((event) => JSON.stringify(event, LANDMARK_FIELDS));
}

const LANDMARK_FIELDS = [
  "kind",
  "worker",
  "request",
  "caller",
  "name",
  "committed",
  "failure",
  "seconds",
  "body",
  "status",
  "effects",
];
