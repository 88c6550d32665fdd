import { describeWait } from "../phrases.ts";
import { eventsOf, type Trace, type TraceEvent } from "../trace.ts";
import { ActorRows } from "./actor-rows.ts";
import { Canvas } from "./canvas.ts";
import { IntentNotes } from "./intent-notes.ts";
import { Lanes } from "./lanes.ts";
import { MessageRows } from "./message-rows.ts";

/** Roomy enough for each of the few closing words. */
const RESULT_WIDTH_PER_LETTER = 6.6;

export interface DiagramOptions {
  /** Marks each boundary that a pass reached. */
  readonly boundaries?: boolean;
  /** The violation to close with, where N alone does not give it, or `false` for a run that is not over. */
  readonly ending?: string | false;
}

/** A trace as a sequence diagram in SVG. `story` gives its text equivalent. */
export function diagram(trace: Trace, { boundaries, ending }: DiagramOptions = {}): string {
  const canvas = new Canvas();
  const notes = new IntentNotes(trace.intents);
  const hasCallers = trace.events.some((event) => "caller" in event);
  const lanes = new Lanes(canvas, trace.workers, hasCallers, notes.countWidth);
  const keys = eventsOf(trace, "send").map(({ body }) => body.key);
  const detail = notes.areSeveral ? "intent" : new Set(keys).size > 1 ? "key" : undefined;
  const messages = new MessageRows(canvas, lanes, detail);
  const actors = new ActorRows(canvas, lanes, notes, keys.length > 1);
  const events = trace.events.filter((event) => boundaries || event.kind !== "boundary");
  for (const [index, event] of events.entries()) {
    // After a timeout or an error, trying again needs no row of its own.
    const isImplied =
      event.kind === "finish" &&
      event.outcome === "try again" &&
      ["timeout", "error-reply"].includes(events[index - 1]?.kind ?? "");
    if (!isImplied) draw(event, events[index + 1], actors, messages);
  }
  const bottom = lanes.nextRow(12);
  messages.finish();
  lanes.stopAll(bottom);

  const label = `Sequence diagram of ${trace.protocol}`;
  if (ending === false) return canvas.toSvg(lanes.width, bottom + 2, label);
  const { text: result, tone } = notes.closing(ending);
  const shown = lanes.fitted(result, 0);
  const width = Math.min(Math.round(shown.length * RESULT_WIDTH_PER_LETTER) + 24, lanes.width - 2);
  canvas.chip(lanes.width / 2, bottom + 16, width, tone, shown);
  return canvas.toSvg(lanes.width, bottom + 28, `${label}. ${result}.`);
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
