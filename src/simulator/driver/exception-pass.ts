// Runs a pass in this process, and interrupts it with an exception. For a real kill, see
// multi-process/killed/.
import type { Reply, Request } from "../language/messages.ts";
import type { Job, Outcome } from "../language/protocol.ts";
import { asReply, handlerFor } from "../language/rules.ts";
import { observed, type PassLinks, tracedPass } from "./actors.ts";
import type { CaseSetup } from "./case.ts";
import { type DriverHooks, drive, driveUntil } from "./drive.ts";
import type { Recorder } from "./recorder.ts";
import { type Store, withStore } from "./store.ts";

/** Runs one pass of worker 1, and stops it at the boundary if it gets there. */
export type PassRunner = (
  setup: CaseSetup,
  recorder: Recorder,
  job: Job,
  cut: number | undefined,
) => Promise<Outcome | "interrupted">;

class Interruption extends Error {}

export const passWithException: PassRunner = (setup, recorder, job, cut) =>
  withStore(setup.databases.orchestrator, async (orchestrator) => {
    const { recordCrash, ...links } = inProcessLinks(setup, recorder);
    const reach = (boundary: number): void => {
      if (boundary === cut) throw new Interruption();
    };
    try {
      return await tracedPass(recorder, orchestrator, 1, job, { ...links, reach });
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      recordCrash({ boundary: cut });
      return "interrupted";
    }
  });

interface InProcessLinks extends Required<Omit<PassLinks, "reach">> {
  recordCrash(how: { boundary?: number; signal?: string }): void;
}

/** Calls the receiver in this process. A sender that stops inside a call never sees the reply. */
export function inProcessLinks(setup: CaseSetup, recorder: Recorder): InProcessLinks {
  let last: { request: number; body: Reply } | undefined;
  return {
    async transport(body, request) {
      last = { request, body: await handle(setup, recorder, body, request) };
      return last.body;
    },
    beforeStep: () => recorder.finishBackgroundWork(),
    recordCrash(how) {
      const wasSeen = recorder.events.some(
        (event) => event.kind === "reply" && event.request === last?.request,
      );
      if (last && !wasSeen) recorder.emit({ kind: "lost-reply", worker: 1, ...last });
      recorder.emit({ kind: "crash", worker: 1, ...how });
    },
  };
}

/** Runs the handler as far as its reply. After `answer`, the rest waits until the sender has that. */
async function handle(
  setup: CaseSetup,
  recorder: Recorder,
  body: Request,
  request: number,
): Promise<Reply> {
  const { warehouse } = setup.databases;
  const hooksOn = (store: Store): DriverHooks =>
    observed(recorder, store, "warehouse", { request });
  const handler = handlerFor(recorder.protocol.receiver, body);
  recorder.emit({ kind: "receive", request });
  const next = await withStore(warehouse, (store) =>
    driveUntil(handler, hooksOn(store), (need) => need?.kind === "answer"),
  );
  if (next.done) return asReply(next.value);
  recorder.backgroundWork.push(() =>
    withStore(warehouse, (store) => drive(handler, { ...hooksOn(store), answer() {} })),
  );
  return asReply("reply" in next.value && next.value.reply);
}
