import deferred from "p-defer";
import { UsageError } from "../../../common/errors.ts";
import { type CaseSetup, readBothSides, type StoreName } from "../../driver/case.ts";
import { withStore } from "../../driver/store.ts";
import { setPragma } from "../../in-process/stores/sqlite.ts";
import type { ProtocolChoice } from "../../protocols/catalog.ts";
import { outbox } from "../../protocols/outbox.ts";
import { withChildren } from "../processes/children.ts";
import { httpPrograms } from "../processes/program.ts";
import { builtInProtocol } from "../processes/protocol-source.ts";
import { withSharedCase } from "../processes/shared-case.ts";
import { withExpiries } from "../service/expiry.ts";
import { type Audit, audit } from "./audit.ts";
import { intentNumbered, type Kill, killsAtWork, playRounds, type Tally } from "./rounds.ts";
import { type Settings, settingsFrom } from "./settings.ts";
import { SoakProcesses } from "./soak-processes.ts";

export interface Progress {
  readonly intents: number;
  readonly kills: number;
  readonly settings: Settings;
}

interface SoakOptions extends Partial<Settings> {
  readonly store?: StoreName;
  readonly onProgress?: (progress: Progress) => void;
}

export interface SoakResult extends Audit {
  readonly protocol: string;
  readonly settings: Settings;
  readonly kills: readonly Kill[];
  readonly droppedReplies: number;
  readonly timedOut: boolean;
  readonly seconds: number;
  readonly dir?: string;
}

/** Delivers many intents through real processes while killing them, then audits the databases. */
export async function soak(choice: ProtocolChoice, options: SoakOptions = {}): Promise<SoakResult> {
  const { store = "sqlite", onProgress, ...given } = options;
  const settings = settingsFrom(given);
  const protocol = withExpiries(builtInProtocol(choice));
  if (!protocol.sender.tables.includes(outbox) || protocol.sender.on) {
    throw new UsageError(
      `The soak cannot run ${protocol.name}, because it supports only outbox senders without leases.`,
    );
  }
  return withSharedCase(protocol, "soak", store, async (setup) => {
    const started = performance.now();
    const faults = await work(setup, settings, onProgress);
    const seconds = (performance.now() - started) / 1000;
    const intents = Array.from({ length: settings.intents }, (_, index) => intentNumbered(index));
    return {
      protocol: protocol.name,
      settings,
      ...audit(protocol, intents, await readBothSides(setup)),
      ...faults,
      seconds,
      ...(setup.dir && { dir: setup.dir }),
    };
  });
}

async function work(
  setup: CaseSetup,
  settings: Settings,
  onProgress: SoakOptions["onProgress"],
): Promise<Pick<SoakResult, "kills" | "droppedReplies" | "timedOut">> {
  for (const address of Object.values(setup.addresses)) {
    // With a rollback journal, relays would spend the soak waiting for the disk and each other.
    if (address.store === "sqlite") await setPragma(address.file, "journal_mode = WAL");
  }
  const programs = await httpPrograms();
  const tally: Tally = { submitted: 0, kills: [] };
  const report = (): void =>
    onProgress?.({ intents: tally.submitted, kills: killsAtWork(tally), settings });
  const timeIsUp = deferred<true>();
  const timer = setTimeout(timeIsUp.resolve, settings.maxSeconds * 1000, true);
  return withStore(setup.databases.orchestrator, (orchestrator) =>
    withChildren(async (children) => {
      const processes = new SoakProcesses(children, programs, setup, settings);
      const rounds = playRounds(processes, orchestrator, settings, tally, report);
      const timedOut = (await Promise.race([rounds, timeIsUp.promise])) === true;
      return { kills: [...tally.kills], droppedReplies: processes.droppedReplies, timedOut };
    }),
  ).finally(() => clearTimeout(timer));
}
