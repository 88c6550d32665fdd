import type { Protocol } from "../../language/protocol.ts";
import type { TraceEvent } from "../../trace/trace.ts";
import type { World } from "./actors.ts";

/** The world of one case: it collects the events, and keeps a clock that moves only when told. */
export class Recorder implements World {
  readonly events: TraceEvent[] = [];
  clock = 0;
  freshIds = 0;
  requests = 0;

  constructor(
    readonly protocol: Protocol,
    public intentId: string,
  ) {}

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
