import type { Protocol } from "../language/protocol.ts";
import type { TraceEvent } from "../trace/trace.ts";
import type { Recording } from "./actors.ts";

/** It collects one case's events, and keeps a clock that moves only when told. */
export class Recorder implements Recording {
  readonly events: TraceEvent[] = [];
  clock = 0;
  freshIds = 0;
  requests = 0;

  /** What is left of the handlers that have answered early. */
  readonly backgroundWork: (() => Promise<unknown>)[] = [];

  constructor(readonly protocol: Protocol) {}

  async finishBackgroundWork(): Promise<void> {
    for (const work of this.backgroundWork.splice(0)) await work();
  }

  emit(event: TraceEvent): void {
    this.events.push(event);
  }

  now(): number {
    return this.clock;
  }

  freshId(): string {
    return String(++this.freshIds);
  }

  nextRequestNumber(): number {
    return ++this.requests;
  }

  wait(seconds: number | undefined): void {
    if (!seconds) return;
    this.clock += seconds;
    this.emit({ kind: "wait", seconds, clock: this.clock });
  }
}
