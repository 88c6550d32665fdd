import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { host } from "../../../common/host.ts";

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
    const path = mkdtempSync(join(tmpdir(), "lost-reply-case-"));
    return { path, kept: false, release: () => rmSync(path, { recursive: true, force: true }) };
  }
  // Lower case, because two names that differ only in case are one folder on some systems.
  const safeName = name.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  const base = join(runsDir, safeName.slice(0, MAX_NAME_LENGTH));
  let path: string;
  do {
    const use = (timesUsed.get(base) ?? 0) + 1;
    timesUsed.set(base, use);
    path = use === 1 ? base : `${base}_${use}`;
  } while (!claim(path));
  for (const file of CASE_FILES) rmSync(join(path, file), { force: true });
  host().recordCaseDir(path);
  return { path, kept: true, release: () => rmSync(join(path, OWNER_FILE), { force: true }) };
}

/** Takes the folder, unless another command that is still running has it. */
function claim(path: string): boolean {
  const file = join(path, OWNER_FILE);
  mkdirSync(path, { recursive: true });
  try {
    writeFileSync(file, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    if (isRunning(Number(readFileSync(file, "utf8")))) return false;
    rmSync(file, { force: true });
    return claim(path);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
