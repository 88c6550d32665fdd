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
  readonly runs: string;
  readonly json?: boolean;
}

/** Hosts the simulator for one command: its files go to runs/cli, and Ctrl-C still cleans up. */
export async function withCaseHost(
  flags: CaseFlags,
  work: (store: StoreName) => Promise<void>,
  { hasChildren = false } = {},
): Promise<void> {
  const { postgresUrl, store = postgresUrl === undefined ? "sqlite" : "postgres" } = flags;
  if (postgresUrl !== undefined && store !== "postgres") {
    throw new UsageError(`--postgres-url cannot be combined with --store ${store}.`);
  }
  const runsDir = resolve(flags.runs, "cli");
  makeFolder(runsDir);
  await withCommandHost(
    { runsDir, reusesRunsDir: true, postgresUrl },
    () => work(store),
    hasChildren,
  );
}

/** Runs what the simulator registers with `onFinish` when the work ends, or a signal ends it. */
export async function withCommandHost(
  settings: Pick<Host, "runsDir" | "reusesRunsDir" | "postgresUrl">,
  work: () => Promise<void>,
  hasChildren = true,
): Promise<void> {
  const advice = adviceBeforeAbort(process.versions.node);
  if (advice) console.error(`This is Node ${process.versions.node}. ${advice}`);
  const cleanups: Parameters<Host["onFinish"]>[0][] = [];
  const cleanUp = async (): Promise<void> => {
    while (cleanups.length > 0) await cleanups.pop()?.();
  };
  let exiting: Promise<void> | undefined;
  // Without a handler, Ctrl-C also ends a protocol that loops. The janitor then drops its schemas.
  const interrupt = hasChildren ? interruptSignal() : undefined;
  interrupt?.addEventListener("abort", () => {
    exiting = cleanUp().finally(() => process.exit((interrupt.reason as Interrupted).exitCode));
  });
  const onFinish: Host["onFinish"] = (cleanup) => cleanups.push(cleanup);
  setHost({ ...settings, onFinish, recordVersion() {}, recordCaseDir() {} });
  try {
    await work();
  } finally {
    // Cleaning up under running work makes it fail, which is not worth an error message.
    await (exiting ?? cleanUp());
  }
}
