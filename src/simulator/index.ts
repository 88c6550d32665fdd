/// <reference types="node" preserve="true" />

export type { CaseResult, StoreName } from "./driver/case.ts";
export type { ReplayResult } from "./driver/replay-model.ts";
export { inject } from "./experiments/injected/inject.ts";
export { modelSchedule } from "./experiments/injected/model-schedule.ts";
export type { RealFault } from "./experiments/injected/scripts.ts";
export { realFaults } from "./experiments/injected/scripts.ts";
export type { RaceResult } from "./experiments/races/run-race.ts";
export { race } from "./experiments/races/run-race.ts";
export type { Scenario, Scenarios } from "./experiments/report-014/scenarios.ts";
export { runScenarios } from "./experiments/report-014/scenarios.ts";
export { replay } from "./in-process/replay.ts";
export { postgresSession } from "./in-process/stores/postgres.ts";
export { submit } from "./in-process/submit.ts";
export { loadProtocol } from "./modules/load-protocol.ts";
export type { Transcript } from "./multi-process/service/curl.ts";
export { transcribe } from "./multi-process/service/curl.ts";
export type { HttpRequest } from "./multi-process/service/http.ts";
export { withService } from "./multi-process/service/serve.ts";
export * from "./portable.ts";
export type { RunOptions } from "./run.ts";
export { run } from "./run.ts";
