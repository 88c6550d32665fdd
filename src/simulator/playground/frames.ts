// A finished trace, cut into the steps that a reader goes through.
import { type DiagramOptions, outcomeOf, toneFor } from "../trace/diagram/diagram.ts";
import { describeViolation } from "../trace/outcomes.ts";
import { describeCounts } from "../trace/phrases.ts";
import { story } from "../trace/story.ts";
import { effectsAtEnd, eventsOf, type Trace, type TraceEvent } from "../trace/trace.ts";
import type { Standing } from "./standing.ts";

/**
 * How many events have happened at the start, and after each step. A step ends where the diagram
 * draws a new row, which shows in `bottoms`: the height of the drawing after each event.
 */
export function frameEnds({ events }: Trace, bottoms: readonly number[]): number[] {
  const starts = events.flatMap((_, index) => {
    const isDrawn = (bottoms[index] ?? 0) > (bottoms[index - 1] ?? Infinity);
    return isDrawn ? [index] : [];
  });
  return [0, ...starts.filter((index) => hasNews(events.slice(0, index))), events.length];
}

function hasNews(events: readonly TraceEvent[]): boolean {
  return events.some(({ kind }) => kind !== "pass" && kind !== "boundary");
}

export function cut(trace: Trace, from: number, to: number): Trace {
  return { ...trace, events: trace.events.slice(from, to) };
}

export function newsOf(step: Trace): string {
  const [boundary] = eventsOf(step, "boundary");
  const otherwise = boundary
    ? `The pass reaches boundary ${boundary.boundary}.`
    : "A new pass begins.";
  return story(step).join(" ") || otherwise;
}

/** N after this many events. The verdict waits for the end, unless there is a duplicate already. */
export function standingAt(trace: Trace, length: number, { ending }: DiagramOptions): Standing {
  const past = cut(trace, 0, length);
  const intents = (trace.intents ?? [""]).map((id) => ({ id, effects: effectsAtEnd(past, id) }));
  const isOver = length === trace.events.length && ending !== false;
  const early = intents.some(({ effects }) => effects > 1) ? "duplicate" : undefined;
  const outcome = (isOver ? outcomeOf(trace, ending) : undefined) ?? early;
  const verdict = isOver && ending ? describeViolation(ending) : outcome;
  const word = verdict ?? (isOver ? "at the end" : "so far");
  return { counts: describeCounts(intents), word, tone: toneFor(outcome), meaning: "" };
}
