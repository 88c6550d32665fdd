/** What the program around the simulator offers it: a build, a command, or nothing at all. */
export interface Host {
  /** The folder that keeps each case's files. Without one, they are deleted after the case. */
  runsDir?: string;
  /**
   * Whether later commands share `runsDir`. Each case then lists its files, so that only those are
   * replaced.
   */
  reusesRunsDir?: boolean;
  /** The server that `--postgres-url` named. Without one, PostgreSQL is the embedded engine. */
  postgresUrl?: string;
  /** Names an engine that was really started, for the manifest. */
  recordVersion(name: string, version: string): void;
  /** Names the folder of the case that is starting, so that a failure can point to it. */
  recordCaseDir(dir: string): void;
  /** Names a file that the results depend on, such as a protocol's module. */
  recordInput?(path: string): void;
  /** Registers work that must run before the process ends, after a failure or an interrupt too. */
  onFinish(cleanup: () => Promise<void> | void): void;
}

// A global, because a chapter's bundle and the program that runs it each hold a copy of this module.
const slot: unique symbol = Symbol.for("lost-reply.host");
const shared = globalThis as { [slot]?: Host };

const noHost: Host = { recordVersion() {}, recordCaseDir() {}, onFinish() {} };

export function host(): Host {
  return shared[slot] ?? noHost;
}

export function setHost(next: Partial<Host> | undefined): void {
  shared[slot] = { ...noHost, ...next };
}
