import type { Reply } from "../../language/messages.ts";
import type { Job, Outcome } from "../../language/protocol.ts";
import type { Store } from "../../model/store.ts";
import { type PassLinks, tracedHandler, tracedPass } from "./actors.ts";
import { type CaseSetup, withConnections } from "./case-setup.ts";
import type { Recorder } from "./recorder.ts";

/** Runs one pass of worker 1, and stops it at the boundary if it gets there. */
export type PassRunner = (
  setup: CaseSetup,
  recorder: Recorder,
  job: Job,
  cut: number | undefined,
) => Promise<Outcome | "interrupted">;

class Interruption extends Error {}

export const passWithException: PassRunner = (setup, recorder, job, cut) =>
  withConnections(setup, async ({ orchestrator, warehouse }) => {
    const { transport, recordCrash } = directLine(recorder, warehouse);
    const reach = (boundary: number): void => {
      if (boundary === cut) throw new Interruption();
    };
    try {
      return await tracedPass(recorder, orchestrator, 1, job, { transport, reach });
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      recordCrash({ boundary: cut });
      return "interrupted";
    }
  });

interface DirectLine extends Pick<PassLinks, "transport"> {
  recordCrash(how: { boundary?: number; signal?: string }): void;
}

/** Calls the receiver in this process. A sender that stops inside a call never sees the reply. */
export function directLine(recorder: Recorder, warehouse: Store): DirectLine {
  let last: { request: number; body: Reply } | undefined;
  return {
    async transport(body, request) {
      last = { request, body: await tracedHandler(recorder, warehouse, body, request) };
      return last.body;
    },
    recordCrash(how) {
      const wasSeen = recorder.events.some(
        (event) => event.kind === "reply" && event.request === last?.request,
      );
      if (last && !wasSeen) recorder.emit({ kind: "lost-reply", worker: 1, ...last });
      recorder.emit({ kind: "crash", worker: 1, ...how });
    },
  };
}
