// The picture of the first screen: a trace as two boxes, and the messages between them.
import { effectsAtEnd, eventsOf, gradeOf, type Trace, type TraceEvent } from "lost-reply/simulator";

const WIDTH = 350;
const HEIGHT = 136;
const [LEFT, MIDDLE, RIGHT] = [76, 150, 224];
const WAREHOUSE = 289;
const HEADING_HEIGHT = 26;

/** Short for the key of the simulator's one intent, tenantA:reserve42. */
export const KEY = "key 42";

/** Such as "2 (duplicate)". One part is not right until the agent has finished. */
function resultOf(trace: Trace): { words: string; tone: string } {
  const parts = effectsAtEnd(trace);
  const isOver = eventsOf(trace, "finish").some(({ outcome }) => outcome === "finished");
  const { word, tone } = gradeOf(parts);
  return isOver ? { words: `${parts} (${word})`, tone } : { words: `${parts}`, tone: "muted" };
}

export function scene(trace: Trace): string {
  return svg(HEIGHT, `The warehouse has reserved ${resultOf(trace).words}.`, drawRun(trace));
}

/** Finished runs, one below the other, under their headings. */
export function scenes(runs: Readonly<Record<string, Trace>>): string {
  const each = HEADING_HEIGHT + HEIGHT + 6;
  const entries = Object.entries(runs);
  const drawn = entries.map(
    ([heading, trace], index) =>
      `<g transform="translate(0 ${index * each + HEADING_HEIGHT})">` +
      `${text(WIDTH / 2, -8, heading, BOLD)}${drawRun(trace)}</g>`,
  );
  const label = entries.map(([heading, trace]) => `${heading}, ${resultOf(trace).words}.`);
  return svg(entries.length * each, label.join(" "), drawn.join(""));
}

const BOLD = 'font-weight="600"';
const MUTED = 'fill="var(--muted)"';

function svg(height: number, label: string, body: string): string {
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${label}" width="420" ` +
    `viewBox="0 0 ${WIDTH} ${height}" fill="currentColor" font-size="14" text-anchor="middle">${body}</svg>`
  );
}

function text(x: number, y: number, words: string, style = ""): string {
  return `<text x="${x}" y="${y}" ${style}>${words}</text>`;
}

function box(x: number, width: number, tone: string): string {
  const paint = `fill="var(--${tone})" fill-opacity=".12" stroke="var(--${tone})"`;
  return `<rect x="${x}" y="1" width="${width}" height="${HEIGHT - 2}" rx="8" ${paint}/>`;
}

function drawRun(trace: Trace): string {
  return drawAgent(trace) + drawMessages(trace) + drawWarehouse(trace);
}

function drawAgent(trace: Trace): string {
  const record = eventsOf(trace, "transaction").findLast((it) => it.side === "orchestrator");
  const hasTimedOut = eventsOf(trace, "timeout").length > 0;
  const waiting = hasTimedOut ? "no answer" : "waiting";
  const state = !record ? "ready" : record.status === "done" ? "done" : waiting;
  return box(1, LEFT - 5, "muted") + text(36, 22, "Agent", BOLD) + text(36, 74, state);
}

function drawWarehouse(trace: Trace): string {
  const { words, tone } = resultOf(trace);
  const parts = effectsAtEnd(trace);
  const bearings = Array.from({ length: parts }, (_, index) => {
    const centre = `cx="${WAREHOUSE + (index - (parts - 1) / 2) * 44}" cy="54"`;
    return (
      `<g fill="none" stroke="currentColor" stroke-width="2.5"><circle ${centre} r="17"/>` +
      `<circle ${centre} r="6"/><circle ${centre} r="11.5" stroke-width="5" ` +
      'stroke-linecap="round" stroke-dasharray="0 9.03"/></g>'
    );
  });
  const hasReceipt = eventsOf(trace, "transaction").some(({ statements }) =>
    statements.some(({ operation }) => operation.table === "receipts"),
  );
  return [
    box(RIGHT + 4, WIDTH - RIGHT - 5, tone),
    text(WAREHOUSE, 22, "Warehouse", BOLD),
    ...bearings,
    text(WAREHOUSE, 97, tone === "muted" ? `${words} reserved` : words, BOLD),
    text(WAREHOUSE, 121, hasReceipt ? `receipt: ${KEY}` : "no receipt", hasReceipt ? "" : MUTED),
  ].join("");
}

function drawMessages({ events }: Trace): string {
  const messages = events.filter(({ kind }) => ["send", "reply", "lost-reply"].includes(kind));
  const drawn = messages.map((event, row) => drawMessage(event, rowY(row)));
  if (messages.at(-1)?.kind === "send") {
    drawn.push(arrow(RIGHT, MIDDLE, rowY(messages.length), "reply on its way"));
  }
  return drawn.join("");
}

function rowY(row: number): number {
  return 25 + row * 33;
}

function drawMessage(event: TraceEvent, y: number): string {
  if (event.kind === "send") {
    return arrow(LEFT, RIGHT, y, event.request === 1 ? `reserve, ${KEY}` : `retry, ${KEY}`);
  }
  if (event.kind === "reply") {
    return arrow(RIGHT, LEFT, y, event.body.status === "applied" ? "reserved" : "already reserved");
  }
  return (
    `<path d="M${RIGHT} ${y}H${MIDDLE}" stroke="currentColor" stroke-dasharray="5 4"/>` +
    `<path d="M${MIDDLE - 6} ${y - 6}l12 12m0 -12l-12 12" stroke="currentColor" stroke-width="3"/>` +
    text(MIDDLE, y - 10, "reply lost", BOLD)
  );
}

function arrow(from: number, to: number, y: number, words: string): string {
  const dashes = to < from ? ' stroke-dasharray="5 4"' : "";
  return (
    `<path d="M${from} ${y}H${to}" stroke="currentColor"${dashes}/>` +
    `<path d="M${to} ${y}l${to < from ? 9 : -9} -4v8z"/>${text(MIDDLE, y - 8, words)}`
  );
}
