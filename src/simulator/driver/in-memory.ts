// What `run` and `replay` are in a page, which has no database but memory.
import { checkOptionNames } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { tablesOf } from "../language/observer.ts";
import { parseSchedule, type Schedule } from "../model/machine/schedule.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import type { CaseResult, WithCase } from "./case.ts";
import { memoryDatabase } from "./memory-store.ts";
import { concludeReplay, movesOf, type ReplayResult } from "./replay-model.ts";
import { type CaseOptions, runCase } from "./run-case.ts";

const withCase: WithCase = (protocol, _label, store, use) => {
  if (store !== "memory") throw new UsageError('In the page, the only store is "memory".');
  const databases = {
    orchestrator: memoryDatabase(tablesOf(protocol, "orchestrator")),
    warehouse: memoryDatabase(tablesOf(protocol, "warehouse")),
  };
  return use({ protocol, store, databases, addresses: {}, save() {} });
};

export function run(
  choice: ProtocolChoice,
  cut: number | readonly number[],
  options: CaseOptions = {},
): Promise<CaseResult> {
  return runCase(choice, cut, { store: "memory", ...options }, { withCase });
}

export async function replay(
  choice: ProtocolChoice,
  schedule: Schedule,
  options: Pick<CaseOptions, "store"> = {},
): Promise<ReplayResult> {
  checkOptionNames(options, ["store"]);
  const protocol = resolveProtocol(choice);
  const moves = movesOf(protocol, parseSchedule(schedule), false);
  return withCase(protocol, "", options.store ?? "memory", (setup) => concludeReplay(setup, moves));
}
