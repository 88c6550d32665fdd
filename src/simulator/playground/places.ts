// Where each worker and each handler stands in its listing.
import { senderName } from "../language/rules.ts";
import type { Pending } from "../model/machine/history.ts";
import { replyIn } from "./choices.ts";
import type { Listings, Part } from "./listings.ts";
import { pendingOfHandler, pendingOfWorker } from "./pending.ts";
import type { Play } from "./play.ts";

export interface Place {
  readonly who: string;
  readonly doing: string;
  /** Counted from 0. A generator that has returned is on no line. */
  readonly line?: number;
}

export interface MarkedListing {
  readonly text: string;
  readonly places: readonly Place[];
}

export function senderListing(play: Play, listings: Listings): MarkedListing {
  const { machine, state, workers } = play;
  const text = textOf(play, listings, "pass");
  const places = state.workers.map((_, index): Place => {
    const who = senderName(index + 1, workers);
    const pending = pendingOfWorker(machine, state, index + 1);
    if (!pending) return { who, doing: "is finished" };
    const awaited = state.flights.find(({ waiter }) => waiter === index + 1);
    const doing = awaited ? `waits for request ${awaited.number}` : nextDeed(pending);
    return { who, doing, line: lineOf(text, pending) };
  });
  return { text, places };
}

/** The handlers of the requests in flight, or else the one that reserves. */
export function warehouseListing(play: Play, listings: Listings): MarkedListing {
  const { state } = play;
  const kinds = [...new Set(state.flights.map(({ body }) => body.kind))];
  const shown: Part[] = kinds.length > 0 ? kinds : ["reserve"];
  const texts = shown.map((kind) => textOf(play, listings, kind));
  const places = state.flights.map((flight): Place => {
    const pending = pendingOfHandler(state, flight);
    const reply = replyIn(pending);
    const index = shown.indexOf(flight.body.kind);
    const above = texts.slice(0, index).reduce((sum, text) => sum + lineCount(text) + 1, 0);
    const line = lineOf(texts[index] ?? "", pending);
    return {
      who: `request ${flight.number}`,
      doing: reply ? `has its reply: ${reply.status}` : nextDeed(pending),
      line: line === undefined ? undefined : above + line,
    };
  });
  return { text: texts.join("\n\n"), places };
}

function textOf({ protocol }: Play, { parts, sources }: Listings, part: Part): string {
  return (parts[protocol.name]?.[part] ?? []).map((name) => sources[name]).join("\n\n");
}

function nextDeed(pending: Pending): string {
  if (pending.kind === "begin") return `will run “${pending.name}”`;
  return pending.kind === "call" ? `will send a ${pending.request.kind} request` : "will return";
}

function lineOf(text: string, pending: Pending): number | undefined {
  const offset = offsetOf(text, pending);
  return offset < 0 ? undefined : lineCount(text.slice(0, offset)) - 1;
}

/** A transaction is known by its name, and a call by the kind of request that it mentions. */
function offsetOf(text: string, pending: Pending): number {
  if (pending.kind === "answer") return text.search(/\banswer\(/);
  if (pending.kind === "begin") {
    const named = [...text.matchAll(/\btransaction\(\s*(["'`])(.*?)\1/g)];
    return named.find(([, , name]) => name === pending.name)?.index ?? -1;
  }
  if (pending.kind !== "call") return -1;
  const calls = [...text.matchAll(/\bcall\([^;]*/g)];
  const ofThisKind = calls.filter(([call]) => call.includes(pending.request.kind));
  const candidates = ofThisKind.length > 0 ? ofThisKind : calls;
  // Among several, no mark is better than a wrong one.
  return candidates.length === 1 ? (candidates[0]?.index ?? -1) : -1;
}

function lineCount(text: string): number {
  return text.split("\n").length;
}
