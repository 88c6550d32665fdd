import { checkChoice, checkOptionNames } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";
import { type CaseResult, concludeCase, type StoreName } from "../../driver/case.ts";
import { Recorder } from "../../driver/recorder.ts";
import { withChildren } from "../../multi-process/processes/children.ts";
import { httpPrograms } from "../../multi-process/processes/program.ts";
import { builtInProtocol } from "../../multi-process/processes/protocol-source.ts";
import { withSharedCase } from "../../multi-process/processes/shared-case.ts";
import { withExpiries } from "../../multi-process/service/expiry.ts";
import type { ProtocolChoice } from "../../protocols/catalog.ts";
import { traceOf } from "../../trace/trace.ts";
import { FaultProcesses } from "./fault-processes.ts";
import { startGateway } from "./gateway.ts";
import { type RealFault, realFaults, scripts, workersFor } from "./scripts.ts";

interface InjectResult extends CaseResult {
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
  return withSharedCase(protocol, fault, options.store ?? "sqlite", async (setup) => {
    const programs = await httpPrograms();
    const recorder = new Recorder(protocol);
    const gateway = await startGateway();
    const wire = await withChildren(async (children) => {
      const processes = new FaultProcesses(children, programs, setup, recorder, workers);
      await scripts[fault](processes, gateway);
      return processes.wire;
    }).finally(gateway.close);
    const trace = traceOf(protocol, workers, recorder.events);
    return { ...(await concludeCase(setup, trace)), wire };
  });
}
