import { table } from "lost-reply/notebook";
import type { Rows, Scenario } from "lost-reply/simulator";
import { code } from "./cells.ts";
import { businessRow, type Check, POINTS_PER_CHECK, scoreOf, stepOfFault } from "./scorecard.ts";
import { openInPlayground, showTrace, type TraceOptions } from "./show.ts";

/** Both databases, as PostgreSQL returned them before the scenario, after its fault and at its end. */
export function showRows(scenario: Scenario, label: string, caption: string): void {
  const moments = { before: 0, "after the fault": stepOfFault(scenario), "at the end": -1 };
  const rows = Object.entries(moments).map(([moment, step]) => {
    const { orchestrator = {}, warehouse = {} } = scenario.rowsByStep.at(step) ?? {};
    const keys = (warehouse.effects ?? []).map((effect) => effect.key).join(" ");
    return {
      When: moment,
      Operation: code(businessRow(orchestrator)),
      ...(orchestrator.outbox && { Outbox: message(orchestrator) }),
      "Effects in the ledger": keys === "" ? "none" : code(keys),
    };
  });
  table(rows, { label, caption, rowHeaders: true });
}

function message({ outbox = [] }: Rows): string {
  const [row] = outbox;
  if (!row) return "no row";
  return `${row.status}, ${row.attempts} ${row.attempts === 1 ? "attempt" : "attempts"}`;
}

export function showScenario({ trace, schedule, atRest }: Scenario, options: TraceOptions): void {
  const ending = atRest ? undefined : false;
  showTrace(trace, { ending, ...openInPlayground(trace.protocol, schedule), ...options });
}

export function showScorecard(checks: readonly Check[], label: string): void {
  const rows = checks.map(({ name, observed, points }) => ({
    Check: name,
    Observed: Object.entries(observed).map(observationInWords).join("; "),
    Points: points,
  }));
  const caption = `The score is ${scoreOf(checks)}/${checks.length * POINTS_PER_CHECK}.`;
  table(rows, { label, caption, rowHeaders: true });
}

/** Such as "answers: applied, deduplicated". An empty list reads "none". */
function observationInWords([what, value]: [string, unknown]): string {
  const values = Array.isArray(value) ? value : [value];
  return `${what}: ${values.join(", ") || "none"}`;
}
