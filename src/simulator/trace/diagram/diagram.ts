import { gradeOf, toneOf } from "../outcomes.ts";
import { describeWait } from "../phrases.ts";
import { effectsAtEnd, eventsOf, isExpiry, type Trace, type TraceEvent } from "../trace.ts";
import { ActorRows } from "./actor-rows.ts";
import { Canvas } from "./canvas.ts";
import { decidingStep } from "./deciding-step.ts";
import { IntentNotes } from "./intent-notes.ts";
import { Lanes } from "./lanes.ts";
import { ARROW_ROW_HEIGHT, MessageRows } from "./message-rows.ts";

/** In pixels. It is wide enough for every result that the last line can show. */
const RESULT_WIDTH_PER_LETTER = 6.6;
const HALF_ROW = 12;

export interface DiagramOptions {
  /** Marks each boundary that a pass reached. */
  readonly boundaries?: boolean;
  /** The violation to close with, where N alone does not give it, or `false` for a run that is not over. */
  readonly ending?: string | false;
}

interface Drawing {
  readonly svg: string;
  /** For each event of the trace, how far down the drawing has got once it is drawn. */
  readonly bottoms: readonly number[];
}

/** A trace as a sequence diagram in SVG. `story` gives its text equivalent. */
export function diagram(trace: Trace, options: DiagramOptions = {}): string {
  return drawingOf(trace, options).svg;
}

export function drawingOf(trace: Trace, { boundaries, ending }: DiagramOptions): Drawing {
  const canvas = new Canvas();
  const notes = new IntentNotes(trace.intents);
  const hasCallers = trace.events.some((event) => "caller" in event);
  const lanes = new Lanes(canvas, trace.workers, hasCallers, notes.countWidth);
  const keys = eventsOf(trace, "send").map(({ body }) => body.key);
  const detail = notes.areSeveral ? "intent" : new Set(keys).size > 1 ? "key" : undefined;
  const messages = new MessageRows(canvas, lanes, detail);
  const actors = new ActorRows(canvas, lanes, notes, keys.length > 1);
  const outcome = outcomeOf(trace, ending);
  const deciding = outcome ? decidingStep(trace, outcome) : undefined;
  const events = trace.events.filter((event) => boundaries || event.kind !== "boundary");
  const bottoms = trace.events.map((event) => {
    const [index, top] = [events.indexOf(event), lanes.y + HALF_ROW];
    canvas.isOnBand = event === deciding?.event;
    if (event.kind === "transaction" && isExpiry(event)) {
      actors.expiry(event, messages.warehouseLabelX());
    } else if (index >= 0 && !isImplied(event, events[index - 1])) {
      draw(event, events[index + 1], actors, messages);
    }
    if (event.kind === "transaction" && event.failure === "lost-commit-reply") {
      actors.lostCommitReply(event, messages.warehouseLabelX());
    }
    const bottom = lanes.y + HALF_ROW;
    // A request that is lost at once was drawn with its sending.
    const height = bottom - top || ARROW_ROW_HEIGHT;
    if (canvas.isOnBand) canvas.band(bottom - height, height, lanes.width, toneFor(outcome));
    canvas.isOnBand = false;
    return bottom;
  });
  const bottom = lanes.nextRow(HALF_ROW);
  messages.finish();
  lanes.stopAll(bottom);

  const label = `Sequence diagram of ${trace.protocol}`;
  if (ending === false) return { bottoms, svg: canvas.toSvg(lanes.width, bottom + 2, label) };
  const { text: result, tone } = notes.closing(ending);
  const shown = lanes.fitted(result, 0);
  const width = Math.min(Math.round(shown.length * RESULT_WIDTH_PER_LETTER) + 24, lanes.width - 2);
  canvas.chip(lanes.width / 2, bottom + 16, width, tone, shown);
  if (deciding) {
    const style = { anchor: "middle", muted: true } as const;
    canvas.text(lanes.width / 2, bottom + 39, lanes.fitted(`Shaded: ${deciding.words}`, 0), style);
  }
  const height = bottom + (deciding ? 49 : 28);
  return { bottoms, svg: canvas.toSvg(lanes.width, height, `${label}. ${result}.`) };
}

/**
 * "right", or a violation. It is undefined for a run that is not over, and for several intents with
 * no `ending`.
 */
export function outcomeOf(trace: Trace, ending: DiagramOptions["ending"]): string | undefined {
  if (ending !== undefined || (trace.intents?.length ?? 0) > 1) return ending || undefined;
  return gradeOf(effectsAtEnd(trace)).word;
}

export function toneFor(outcome: string | undefined): ReturnType<typeof toneOf> | "muted" {
  if (outcome === undefined) return "muted";
  return outcome === "right" ? gradeOf(1).tone : toneOf(outcome);
}

/** After a timeout or an error, trying again needs no row of its own. */
function isImplied(event: TraceEvent, previous: TraceEvent | undefined): boolean {
  const triesAgain = event.kind === "finish" && event.outcome === "try again";
  return triesAgain && ["timeout", "error-reply"].includes(previous?.kind ?? "");
}

function draw(
  event: TraceEvent,
  next: TraceEvent | undefined,
  actors: ActorRows,
  messages: MessageRows,
): void {
  switch (event.kind) {
    case "transaction":
      if (event.side === "orchestrator") actors.senderTransaction(event);
      else actors.warehouseTransaction(event, messages.warehouseLabelX());
      break;
    case "falling-ids":
      actors.aside("ids come in falling order");
      break;
    case "statement":
    case "read-clock":
      actors.part(event, messages.warehouseLabelX());
      break;
    case "error-reply":
      messages.errorReply(event);
      break;
    case "send":
      messages.send(event, next);
      break;
    case "receive":
    case "lost-request":
      messages.endOfTheWay(event);
      break;
    case "reply":
    case "lost-reply":
      messages.reply(event);
      break;
    case "crash":
      actors.crash(event);
      if (event.newName) actors.aside(`its new name is “${event.newName}”`);
      break;
    case "caller-crash":
      actors.callerCrash(event);
      break;
    case "receiver-crash":
      actors.warehouseCrash(event, messages.warehouseLabelX());
      break;
    case "pass":
      actors.startPass(event.worker);
      break;
    case "finish":
      actors.endPass(event);
      break;
    case "timeout":
      actors.note(event.worker, "timeout");
      break;
    case "boundary":
      actors.boundary(event);
      break;
    case "wait":
      actors.aside(describeWait(event));
  }
}
