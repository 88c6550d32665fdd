import { resolve } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { type Host, setHost } from "../../common/host.ts";
import { adviceBeforeAbort } from "../../common/sqlite.ts";
import { makeFolder } from "../../report/publish/folders.ts";
import type { StoreName } from "../../simulator/index.ts";
import { type Interrupted, interruptSignal } from "../interrupt.ts";

export interface CaseFlags {
  readonly store?: StoreName;
  readonly postgresUrl?: string;
  readonly runs?: string;
  readonly json?: boolean;
}

/**
 * Hosts the simulator for one command. Its files go to runs/cli, and what it registers with
 * `onFinish` runs when the work ends, or a signal ends it.
 */
export async function withCaseHost(
  flags: CaseFlags & { hasChildren?: boolean },
  work: (store: StoreName) => Promise<void>,
): Promise<void> {
  const { runs, postgresUrl, store = postgresUrl === undefined ? "sqlite" : "postgres" } = flags;
  if (postgresUrl !== undefined && store !== "postgres") {
    throw new UsageError(`--postgres-url cannot be combined with --store ${store}.`);
  }
  const runsDir = runs === undefined ? undefined : resolve(runs, "cli");
  if (runsDir) makeFolder(runsDir);
  const advice = adviceBeforeAbort(process.versions.node);
  if (advice) console.error(`This is Node ${process.versions.node}. ${advice}`);
  const cleanups: Parameters<Host["onFinish"]>[0][] = [];
  const cleanUp = async (): Promise<void> => {
    while (cleanups.length > 0) await cleanups.pop()?.();
  };
  let exiting: Promise<void> | undefined;
  // Without a handler, Ctrl-C also ends a protocol that loops. The janitor then drops its schemas.
  const interrupt = flags.hasChildren ? interruptSignal() : undefined;
  interrupt?.addEventListener("abort", () => {
    exiting = cleanUp().finally(() => process.exit((interrupt.reason as Interrupted).exitCode));
  });
  setHost({ runsDir, reusesRunsDir: true, postgresUrl, onFinish: (each) => cleanups.push(each) });
  // Cleaning up under running work makes it fail, which is not worth an error message.
  await work(store).finally(() => exiting ?? cleanUp());
}
