/// <reference types="node" preserve="true" />
export { describeResult } from "./describe.ts";
export type { ClientFunction, CountFunction, ProbeOptions, ServerFunction } from "./options.ts";
export { probe } from "./probe.ts";
export type { ProbeResult, TrialResult, Violation } from "./result.ts";
