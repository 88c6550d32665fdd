// What `lost-reply/simulator` is in a browser: everything that needs no Node.

export * from "./language/index.ts";
export type { ExploreOptions, Verdict } from "./model/explorer/explore.ts";
export { describeBounds, explore } from "./model/explorer/explore.ts";
export type { Fault, Schedule, Step } from "./model/machine/schedule.ts";
export { faultNames, isFault, scheduleOf } from "./model/machine/schedule.ts";
export { scheduleWith } from "./model/machine/schedule-with.ts";
export type { ViolationName } from "./model/violations.ts";
export { violationNames } from "./model/violations.ts";
export { playgroundLink } from "./playground/link.ts";
export { playgroundListings } from "./playground/listings.ts";
export * from "./protocols/index.ts";
export {
  ledgerCommittedApart,
  ledgerProtocols,
  scorecardProtocols,
} from "./protocols/verified-report-014.ts";
export type { DiagramOptions } from "./trace/diagram/diagram.ts";
export { diagram } from "./trace/diagram/diagram.ts";
export { gradeOf } from "./trace/outcomes.ts";
export { sqlOf } from "./trace/sql-listing.ts";
export { story } from "./trace/story.ts";
export type { Trace, TraceEvent } from "./trace/trace.ts";
export { eventsOf } from "./trace/trace.ts";
