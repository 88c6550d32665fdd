import { checkChoice, checkOptionNames } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { defaultIntent } from "../../language/messages.ts";
import { Recorder } from "../../live/cases/recorder.ts";
import { type CaseResult, concludeCase, type StoreName } from "../../live/cases/site.ts";
import type { ProtocolChoice } from "../../protocols/catalog.ts";
import { traceOf } from "../../trace/trace.ts";
import { withFleet } from "../processes/fleet.ts";
import { programOf } from "../processes/program.ts";
import { builtInProtocol } from "../processes/protocol-source.ts";
import { withSharedSite } from "../processes/shared-site.ts";
import { withExpiries } from "../service/expiry.ts";
import { startGateway } from "./gateway.ts";
import { type RealFault, realFaults, scripts, workersFor } from "./scripts.ts";
import { Stage } from "./stage.ts";

export interface InjectResult extends CaseResult {
  /** For each request, the HTTP status or the socket error that its sender got. */
  readonly wire: readonly (number | string)[];
}

/** Runs one intent through relay and warehouse processes that talk HTTP, with one real fault. */
export async function inject(
  choice: ProtocolChoice,
  fault: RealFault,
  options: { readonly store?: StoreName } = {},
): Promise<InjectResult> {
  checkOptionNames(options, ["store"]);
  checkChoice("real fault", fault, realFaults);
  const protocol = withExpiries(builtInProtocol(choice));
  if (fault === "receipt-expired" && protocol.name === "outbox-epoch") {
    throw new UsageError(
      "The service expires receipts one by one, and closes no epoch. Use replay.",
    );
  }
  const workers = workersFor(fault);
  return withSharedSite(protocol, fault, options.store ?? "sqlite", async (site) => {
    const [relay, warehouse] = await Promise.all([
      programOf(new URL("./relay-process.ts", import.meta.url)),
      programOf(new URL("./warehouse-process.ts", import.meta.url)),
    ]);
    const recorder = new Recorder(protocol, defaultIntent.id);
    const gateway = await startGateway();
    const wire = await withFleet(async (fleet) => {
      const stage = new Stage(fleet, { relay, warehouse }, site, recorder, workers);
      await scripts[fault](stage, gateway);
      return stage.wire;
    }).finally(gateway.close);
    const trace = traceOf(protocol, workers, recorder.events);
    return { ...(await concludeCase(site, defaultIntent.id, trace)), wire };
  });
}
