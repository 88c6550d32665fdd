/** A database's file, and the files that SQLite keeps beside it. */
export function withSqliteSidecars(file: string): string[] {
  return ["", "-journal", "-wal", "-shm"].map((suffix) => file + suffix);
}

/** What to do, if the error says that better-sqlite3 lacks its compiled part. */
export function missingBindingsAdvice(error: unknown): string | undefined {
  if (!String(error).includes("Could not locate the bindings file")) return undefined;
  return (
    "better-sqlite3 was installed without its compiled part. Add " +
    '"allowScripts": { "better-sqlite3": true } to your package.json, then run ' +
    '"npm rebuild better-sqlite3".'
  );
}

const abortAdvice =
  "better-sqlite3 aborts the process when it was compiled for Node 24.19 to 24.21. " +
  'Use another version of Node, such as 24.22, then run "npm rebuild better-sqlite3".';

/** What to do, if a child's standard error shows the abort of nodejs/node issue 65446. */
export function adviceAfterAbort(stderr: string): string | undefined {
  return stderr.includes("RemoveEnvironmentCleanupHook") ? abortAdvice : undefined;
}

/** The same advice as a warning at the start, because a process that aborts cannot say why. */
export function adviceBeforeAbort(nodeVersion: string): string | undefined {
  return /^24\.(19|20|21)\./.test(nodeVersion) ? abortAdvice : undefined;
}
