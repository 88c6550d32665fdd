// Where each worker and each handler stands in its listing.
import { handlersOf } from "../language/rules.ts";
import type { Pending } from "../model/machine/history.ts";
import { isReply, replyIn } from "../model/machine/request-moves.ts";
import { flightAwaitedBy } from "../model/machine/state.ts";
import { nameOf, pendingOf } from "./actors.ts";
import { halvesOf } from "./catalogue.ts";
import type { Listings } from "./listings.ts";
import type { Play } from "./play.ts";

export interface CodeLocation {
  readonly who: string;
  readonly doing: string;
  /** Counted from 0. A generator that has returned is on no line. */
  readonly line?: number;
}

export interface MarkedListing {
  readonly text: string;
  /** The same lines with colours, if the page has them. */
  readonly html?: string;
  readonly places: readonly CodeLocation[];
}

/** The pass, and below it the callers' `record` if there is one. */
export function senderListing(play: Play, listings: Listings): MarkedListing {
  const { state } = play;
  const parts = state.callers.length > 0 ? ["pass", "record"] : ["pass"];
  const texts = parts.map((part) => textOf(play, listings, part));
  const actors = [
    ...state.workers.map((_, index) => ({ worker: index + 1 })),
    ...state.callers.map((_, index) => ({ caller: index + 1 })),
  ];
  const places = actors.map((actor): CodeLocation => {
    const who = nameOf(play, state, actor);
    const pending = pendingOf(play, state, actor);
    if (!pending) return { who, doing: "is finished" };
    const awaited = "worker" in actor && flightAwaitedBy(state, actor.worker);
    const doing = awaited ? `waits for request ${awaited.number}` : describeNextStep(pending);
    return { who, doing, line: lineAmong(texts, "worker" in actor ? 0 : 1, pending) };
  });
  return { ...codeOf(play, listings, parts), places };
}

/** The handlers of the requests in flight, or else the receiver's first. */
export function warehouseListing(play: Play, listings: Listings): MarkedListing {
  const { state, protocol } = play;
  const kinds = [...new Set(state.flights.map(({ body }) => body.kind))];
  const shown = kinds.length > 0 ? kinds : Object.keys(handlersOf(protocol.receiver)).slice(0, 1);
  const texts = shown.map((kind) => textOf(play, listings, kind));
  const places = state.flights.map(({ number: request, body }): CodeLocation => {
    const pending = pendingOf(play, state, { request }) as Pending;
    return {
      who: `request ${request}`,
      doing: isReply(pending)
        ? `has its reply: ${replyIn(pending).status}`
        : describeNextStep(pending),
      line: lineAmong(texts, shown.indexOf(body.kind), pending),
    };
  });
  return { ...codeOf(play, listings, shown), places };
}

function namesIn({ protocol }: Play, { parts }: Listings, part: string): readonly string[] {
  const { sender, receiver } = halvesOf(protocol);
  return parts[part === "pass" || part === "record" ? sender : receiver]?.[part] ?? [];
}

function textOf(play: Play, listings: Listings, part: string): string {
  return codeOf(play, listings, [part]).text;
}

function codeOf(
  play: Play,
  listings: Listings,
  parts: readonly string[],
): Omit<MarkedListing, "places"> {
  const names = parts.flatMap((part) => namesIn(play, listings, part));
  const coloured = names.map((name) => listings.coloured?.[name]);
  return {
    text: names.map((name) => listings.sources[name]).join("\n\n"),
    html: coloured.every((html) => typeof html === "string") ? coloured.join("\n\n") : undefined,
  };
}

/** The line in one of several texts, counted from the top of the first. */
function lineAmong(texts: readonly string[], index: number, pending: Pending): number | undefined {
  const above = texts.slice(0, index).filter(Boolean);
  const line = lineOf(texts[index] ?? "", pending);
  return line === undefined
    ? undefined
    : above.reduce((sum, text) => sum + lineCount(text) + 1, line);
}

function describeNextStep(pending: Pending): string {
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
  // If several calls match, none is marked, since the mark could be wrong.
  return candidates.length === 1 ? (candidates[0]?.index ?? -1) : -1;
}

function lineCount(text: string): number {
  return text.split("\n").length;
}
