import { senderName } from "../language/rules.ts";
import { occasionOf, ownerName } from "./owners.ts";
import {
  describeCounts,
  describeDeletions,
  describeReply,
  describeStatement,
  describeWait,
} from "./phrases.ts";
import {
  changedRows,
  type EventOf,
  type Trace,
  type TraceEvent,
  type TransactionEvent,
  type TransactionOwner,
} from "./trace.ts";

/** The trace in sentences: the text equivalent of its diagram. */
export function story(trace: Trace): string[] {
  return trace.events.flatMap((event) => {
    const text = sentence(event, trace);
    return text === undefined ? [] : [text.charAt(0).toUpperCase() + text.slice(1)];
  });
}

function sentence(event: TraceEvent, trace: Trace): string | undefined {
  const who = senderName(("worker" in event && event.worker) || 0, trace.workers);
  switch (event.kind) {
    case "pass":
    case "boundary":
      return undefined;
    case "transaction":
      return `${transactionSentence(event, subject(event, trace))} ${rowsSentence(event)}`;
    case "statement":
      return `${subject(event, trace)} runs part of “${event.name}”: it ${describeStatement(event)}.`;
    case "read-clock":
      return `${subject(event, trace)} reads the clock: ${event.clock} s.`;
    case "send":
      return sendSentence(event, who, trace);
    case "receive":
      return `request ${event.request} reaches the warehouse.`;
    case "reply":
      return `${who} gets the reply to request ${event.request}: ${describeReply(event.body)}.`;
    case "error-reply":
      return `${who} gets an error from a gateway for request ${event.request}.`;
    case "lost-request":
      return `request ${event.request} is lost on the way.`;
    case "lost-reply":
      return `the reply to request ${event.request} (${describeReply(event.body)}) is never seen.`;
    case "timeout":
      return `${who} gives up waiting for request ${event.request}.`;
    case "crash": {
      const how = event.signal ? `is killed by ${event.signal}` : "crashes";
      const where = event.boundary === undefined ? "" : ` at boundary ${event.boundary}`;
      const after = event.newName ? `, and comes back under the name “${event.newName}”` : "";
      return `${who} ${how}${where}${after}.`;
    }
    case "falling-ids":
      return "the fresh ids of this run come in falling order, as random ones can.";
    case "caller-crash":
      return `${subject(event, trace)} crashes.`;
    case "receiver-crash":
      return event.signal
        ? `the warehouse is killed by ${event.signal} while it has request ${event.request}.`
        : `the handler of request ${event.request} dies. The rest of the warehouse goes on.`;
    case "wait":
      return `${describeWait(event)}.`;
    case "finish":
      return event.outcome === "finished" ? `${who} is finished.` : `${who} will try again.`;
  }
}

function sendSentence(
  { request, body, repeats }: EventOf<"send">,
  who: string,
  trace: Trace,
): string {
  if (repeats)
    return `the network repeats request ${repeats} as request ${request}, and ${who} is not told.`;
  const intent = trace.intents ? ` for ${body.intent}` : "";
  return `${who} sends request ${request}: ${body.kind}${intent}, key ${body.key}.`;
}

function transactionSentence(event: TransactionEvent, who: string): string {
  const name = `“${event.name}”`;
  if (event.failure === "deadlock")
    return `${who} is in a deadlock, and the database rolls back ${name}.`;
  if (event.failure === "lost-commit-reply")
    return `${who} commits ${name}, but the database’s reply is lost, so it gets an error.`;
  if (event.failure) return `${who} runs ${name}, which fails and is rolled back.`;
  if (!event.committed) return `${who} rolls back ${name}.`;
  const deletions = describeDeletions(event).join(" and ");
  return changedRows(event)
    ? `${who} commits ${name}${deletions && `, which ${deletions}`}.`
    : `${who} runs ${name}, which changes nothing.`;
}

function rowsSentence(event: TransactionEvent): string {
  if (event.side === "warehouse") {
    const counts = Object.entries(event.counts ?? { all: event.effects });
    return `${describeCounts(counts.map(([id, effects]) => ({ id, effects })))}.`;
  }
  if (!event.statuses) {
    return `The record ${event.status === null ? "does not exist" : `says ${event.status}`}.`;
  }
  const each = Object.entries(event.statuses).map(([id, status]) => `${id} ${status ?? "missing"}`);
  return `Records: ${each.join(", ")}.`;
}

function subject(owner: TransactionOwner, trace: Trace): string {
  return [occasionOf(owner), ownerName(owner, trace)].filter(Boolean).join(", ");
}
