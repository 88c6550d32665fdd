// What `lost-reply/simulator` is in a browser: everything that needs no Node.

export { replay, run } from "./driver/in-memory.ts";
export { boundaries } from "./driver/run-case.ts";
export {
  ledgerCommittedApart,
  ledgerProtocols,
  scorecardProtocols,
} from "./experiments/report-014/protocols.ts";
export * from "./language/index.ts";
export type { ViolationName } from "./language/properties.ts";
export { violationNames } from "./language/properties.ts";
export type { ExploreOptions } from "./model/explorer/bounds.ts";
export { describeBounds } from "./model/explorer/bounds.ts";
export { explore } from "./model/explorer/explore.ts";
export type { Verdict } from "./model/explorer/verdict.ts";
export type { Schedule } from "./model/machine/schedule.ts";
export { scheduleOf } from "./model/machine/schedule.ts";
export { scheduleWith } from "./model/machine/schedule-with.ts";
export type { Fault, Step } from "./model/machine/steps.ts";
export { faultNames, isFault } from "./model/machine/steps.ts";
export { playgroundLink } from "./playground/link.ts";
export { playgroundListings } from "./playground/listings.ts";
export * from "./protocols/index.ts";
export type { DiagramOptions } from "./trace/diagram/diagram.ts";
export { diagram } from "./trace/diagram/diagram.ts";
export { gradeOf, toneOf } from "./trace/outcomes.ts";
export { sqlOf } from "./trace/phrases.ts";
export { story } from "./trace/story.ts";
export type { Trace, TraceEvent } from "./trace/trace.ts";
export { effectsAtEnd, eventsOf } from "./trace/trace.ts";
