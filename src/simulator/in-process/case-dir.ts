// The folder of one case. It may replace an earlier case's files, but never one of the user's.
import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ledgerName } from "../../common/file-ledger.ts";
import { host } from "../../common/host.ts";
import { tryLock } from "../../common/lock.ts";
import { recordOwnFiles, removeOwnFiles, unchangedFiles } from "../../common/own-files.ts";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { withSqliteSidecars } from "../../common/sqlite.ts";

const CASE_FILES = [
  "trace.json",
  "rows.json",
  "schedule.json",
  ...["orchestrator", "warehouse"].flatMap((side) => withSqliteSidecars(`${side}.sqlite`)),
];
const OWNER_FILE = ".in-use-by";
const MAX_NAME_LENGTH = 120;

const timesUsed = new Map<string, number>();

interface CaseDir {
  readonly path: string;
  /** False where nobody asked to keep runs: the folder then goes when the case ends. */
  readonly kept: boolean;
  release(): void;
}

/** Synchronous, so that cases started together get their suffixes in the order of the calls. */
export function makeCaseDir(name: string): CaseDir {
  const { runsDir, reusesRunsDir } = host();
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
    const unlock = takeFolder(path);
    if (!unlock) continue;
    host().recordCaseDir(path);
    const release = (): void => {
      if (reusesRunsDir) recordOwnFiles(path, CASE_FILES);
      unlock();
    };
    return { path, kept: true, release };
  }
}

/** Locks and empties the folder, unless a running command has it or anything in it is the user's. */
function takeFolder(path: string): (() => void) | undefined {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) return undefined;
  mkdirSync(path, { recursive: true });
  const unlock = tryLock(join(path, OWNER_FILE));
  if (!unlock) return undefined;
  if (!holdsOnlyOurFiles(path)) return void unlock();
  removeOwnFiles(path);
  return unlock;
}

/** If the user has changed one file, we keep them all: one database means little without the other. */
function holdsOnlyOurFiles(path: string): boolean {
  const ours = unchangedFiles(path).add(OWNER_FILE).add(ledgerName);
  return readdirSync(path).every((name) => ours.has(name));
}
