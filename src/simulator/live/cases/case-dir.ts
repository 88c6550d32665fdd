import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { host } from "../../../common/host.ts";
import { tryLock } from "../../../common/lock.ts";
import { temporaryFolder } from "../../../common/processes/janitor.ts";

const CASE_FILES = [
  "trace.json",
  "rows.json",
  "schedule.json",
  ...["orchestrator", "warehouse"].flatMap((side) =>
    ["", "-journal", "-wal", "-shm"].map((suffix) => `${side}.sqlite${suffix}`),
  ),
];
const OWNER_FILE = ".in-use-by";
const MAX_NAME_LENGTH = 120;

const timesUsed = new Map<string, number>();

export interface CaseDir {
  readonly path: string;
  /** False where nobody asked to keep runs: the folder then goes when the case ends. */
  readonly kept: boolean;
  release(): void;
}

/** Synchronous, so that cases started together get their suffixes in the order of the calls. */
export function makeCaseDir(name: string): CaseDir {
  const { runsDir } = host();
  if (runsDir === undefined) {
    const { path, remove } = temporaryFolder();
    return { path, kept: false, release: remove };
  }
  // Lower case, because two names that differ only in case are one folder on some systems.
  const safeName = name.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  const base = join(runsDir, safeName.slice(0, MAX_NAME_LENGTH));
  for (;;) {
    const use = (timesUsed.get(base) ?? 0) + 1;
    timesUsed.set(base, use);
    const path = use === 1 ? base : `${base}_${use}`;
    mkdirSync(path, { recursive: true });
    const release = tryLock(join(path, OWNER_FILE));
    // Another command that is still running has this folder.
    if (!release) continue;
    for (const file of CASE_FILES) rmSync(join(path, file), { force: true });
    host().recordCaseDir(path);
    return { path, kept: true, release };
  }
}
