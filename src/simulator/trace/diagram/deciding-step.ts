// Picks the one step that a diagram shades, because it best explains the result.
import { DEFAULT_DONE } from "../../language/observer.ts";
import { changedRows, eventsOf, isExpiry, type Trace, type TraceEvent } from "../trace.ts";

interface DecidingStep {
  readonly event: TraceEvent;
  /** Says what the step is, and no more than the trace shows. */
  readonly words: string;
}

const FAULTS: readonly TraceEvent["kind"][] = [
  "crash",
  "caller-crash",
  "receiver-crash",
  "lost-request",
  "lost-reply",
  "error-reply",
];

/** `outcome` is "right" or the name of a violation. */
export function decidingStep(trace: Trace, outcome: string): DecidingStep | undefined {
  for (const [event, words] of candidates(trace, outcome)) if (event) return { event, words };
  return undefined;
}

/** The first of these that the trace has is the deciding step. */
function candidates(trace: Trace, outcome: string): [TraceEvent | undefined, string][] {
  const commits = eventsOf(trace, "transaction").filter(({ committed }) => committed);
  const warehouse = commits.filter((event) => event.side === "warehouse");
  const changes = commits.filter(changedRows);
  const effectNumber = (wanted: number): TraceEvent | undefined =>
    warehouse.find(({ counts, effects }) =>
      Object.values(counts ?? { effects }).some((count) => count >= wanted),
    );
  const lastChange: [TraceEvent | undefined, string] = [changes.at(-1), "the last change to a row"];
  switch (outcome) {
    case "duplicate":
      return [[effectNumber(2), "the second effect"]];
    case "right": {
      const repeat = warehouse.find(
        (event) => event.request && event.effects === 1 && !changedRows(event),
      );
      return [
        [repeat, "the warehouse does not act again"],
        [effectNumber(1), "the only effect"],
      ];
    }
    case "lost": {
      const records = changes.filter((event) => event.side === "orchestrator");
      const { done = DEFAULT_DONE } = trace;
      const counts = warehouse.at(-1)?.counts ?? {};
      const claim = records.find(({ status, statuses = { "": status } }) =>
        Object.entries(statuses).some(([id, now]) => now === done && !counts[id]),
      );
      return [[claim, `${done} is recorded, with no effect`], lastChange];
    }
    case "stuck":
    case "unresolved": {
      const fault = trace.events.findLast(isFault);
      const refusal = outcome === "stuck" ? eventsOf(trace, "reply").at(-1) : undefined;
      return [[fault, "the last fault"], [refusal, "the last reply"], lastChange];
    }
    default:
      return [lastChange];
  }
}

function isFault(event: TraceEvent): boolean {
  const failure = event.kind === "transaction" ? event.failure : undefined;
  if (failure === "failed-transaction" || failure === "lost-commit-reply") return true;
  return FAULTS.includes(event.kind) || isExpiry(event);
}
