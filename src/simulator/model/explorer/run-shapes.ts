// The shape of a run says which steps happen in it. It leaves out the values, which may hold the
// time and so would differ after every pause. pauses.ts compares shapes to find time limits.
import { cached } from "../../../common/cached.ts";
import type { Machine } from "../machine/machine.ts";
import { firstOrdinaryStep } from "../machine/possible-steps.ts";
import type { State } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import { type Moved, take } from "../machine/transition.ts";
import type { Bounds } from "./bounds.ts";
import { faultsIn, RUN_STEPS } from "./sample-runs.ts";

/** A state, with what has been worked out for it. Most runs lead through the same few states. */
interface Place {
  readonly state: State;
  /** The next ordinary step: its shape and where it leads, or null if there is none. */
  step?: { readonly shape: string; readonly to: Place } | null;
  /** The shapes of the runs that begin with a fault here. */
  faulty?: string;
}

export class RunShapes {
  private readonly places = new Map<string, Place>();

  constructor(
    private readonly machine: Machine,
    private readonly faults: Bounds["faults"],
  ) {}

  /** The shape of the run without faults from here on, and of each expiry that could happen now. */
  plain(state: State): string {
    const expiries = this.faults.filter((fault) => fault.endsWith("-expiry"));
    const steps = expiries.length > 0 ? faultsIn(this.machine, state, expiries) : [];
    const shapes = steps.map((step) => shapeOf(take(this.machine, state, step)));
    return `${shapes} ${this.shapeFrom(state)}`;
  }

  /** The shapes of all the runs from here on that have one fault. */
  withOneFault(state: State): string {
    const shapes = this.runFrom(state).map((place) => {
      place.faulty ??= faultsIn(this.machine, place.state, this.faults)
        .map((step) => take(this.machine, place.state, step))
        .map((moved) => `${shapeOf(moved)} ${this.shapeFrom(moved.state)}`)
        .join();
      return place.faulty;
    });
    return shapes.join();
  }

  private shapeFrom(state: State): string {
    return this.runFrom(state)
      .map(({ step }) => step?.shape)
      .join();
  }

  private runFrom(state: State): Place[] {
    const run: Place[] = [];
    let place: Place | undefined = this.placeOf(state);
    for (; place && run.length < RUN_STEPS; place = place.step?.to) {
      if (place.step === undefined) {
        const step = firstOrdinaryStep(this.machine, place.state);
        const moved: Moved | undefined = step && take(this.machine, place.state, step);
        place.step = moved ? { shape: shapeOf(moved), to: this.placeOf(moved.state) } : null;
      }
      run.push(place);
    }
    return run;
  }

  private placeOf(state: State): Place {
    // A key lacks the clock until this machine has seen the protocol read it.
    return cached(this.places, `${state.clock} ${keyOf(this.machine, state)}`, () => ({ state }));
  }
}

function shapeOf({ events, calls }: Moved): string {
  return [
    ...events.map((event) => (event.kind === "reply" ? event.body.status : event.kind)),
    ...calls.map((call) =>
      call.kind === "statement"
        ? `${call.operation.op} ${call.operation.table} ${sizeOf(call.result)}`
        : call.kind,
    ),
  ].join();
}

function sizeOf(result: unknown): number {
  return Array.isArray(result) ? result.length : Number(Boolean(result));
}
