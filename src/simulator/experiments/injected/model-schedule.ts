// The model's schedule for each real fault. It is written without looking at a real run.
import { checkChoice } from "../../../common/check-input.ts";
import type { Protocol } from "../../language/protocol.ts";
import { Machine } from "../../model/machine/machine.ts";
import { possibleSteps } from "../../model/machine/possible-steps.ts";
import { type Schedule, scheduleOf } from "../../model/machine/schedule.ts";
import type { State } from "../../model/machine/state.ts";
import { isWholeStep, type Step } from "../../model/machine/steps.ts";
import { take } from "../../model/machine/transition.ts";
import { builtInProtocol } from "../../multi-process/processes/protocol-source.ts";
import type { ProtocolChoice } from "../../protocols/catalog.ts";
import type { TraceEvent } from "../../trace/trace.ts";
import { LONG_WAIT_SECONDS, type RealFault, realFaults, workersFor } from "./scripts.ts";

export function modelSchedule(choice: ProtocolChoice, fault: RealFault): Schedule {
  checkChoice("real fault", fault, realFaults);
  const protocol = builtInProtocol(choice);
  const workers = workersFor(fault);
  const writer = new ScheduleWriter(protocol, workers);
  writer.moveWorker(1, {
    after: (event) => event.kind === "send" && event.body.kind === "reserve",
  });
  const request = writer.state.requestsSent;

  if (fault === "request-held") writer.take({ action: "late-request", request });
  else if (fault === "two-relays") writer.moveWorker(2, { after: ({ kind }) => kind === "finish" });
  else if (fault === "warehouse-killed") {
    // A transaction that never commits leaves the same rows as one that was never begun.
    writer.moveWorker(1, { before: (event) => "effects" in event && event.effects > 0 });
    writer.take({ action: "receiver-crash", request });
  } else {
    writer.moveWorker(1, { before: ({ kind }) => kind === "reply" });
    writer.take({ action: "lost-reply", request });
  }
  if (fault === "receipt-expired") {
    writer.take({ action: "wait", seconds: LONG_WAIT_SECONDS });
    if (protocol.receiver.on?.["receipt-expiry"]) writer.take({ action: "receipt-expiry" });
  }

  for (let worker = 1; worker <= workers; worker++) writer.moveWorker(worker);
  while (writer.state.flights.length > 0) writer.take({ action: "handle", request });
  return scheduleOf(writer.steps, workers);
}

type Test = (event: TraceEvent) => boolean;

class ScheduleWriter {
  readonly steps: Step[] = [];
  state: State;
  private readonly machine: Machine;

  constructor(protocol: Protocol, workers: number) {
    this.machine = new Machine(protocol);
    this.state = this.machine.start(workers);
  }

  take(step: Step): void {
    this.steps.push(step);
    this.state = take(this.machine, this.state, step).state;
  }

  /** Moves a worker and its requests without faults, up to an event or until it is finished. */
  moveWorker(worker: number, stop: { before?: Test; after?: Test } = {}): void {
    for (let step = this.nextStepOf(worker); step; step = this.nextStepOf(worker)) {
      const { events } = take(this.machine, this.state, step);
      if (stop.before && events.some(stop.before)) return;
      this.take(step);
      if (stop.after && events.some(stop.after)) return;
    }
  }

  private nextStepOf(worker: number): Step | undefined {
    const awaited = this.state.flights.find(({ waiter }) => waiter === worker)?.number;
    return possibleSteps(this.machine, this.state)
      .filter(isWholeStep)
      .find((step) =>
        "request" in step ? step.request === awaited : "worker" in step && step.worker === worker,
      );
  }
}
