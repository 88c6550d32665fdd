/** What to do, if the error says that better-sqlite3 lacks its compiled part. */
export function missingBindingsAdvice(error: unknown): string | undefined {
  if (!String(error).includes("Could not locate the bindings file")) return undefined;
  return (
    "better-sqlite3 was installed without its compiled part. Add " +
    '"allowScripts": { "better-sqlite3": true } to your package.json, then run ' +
    '"npm rebuild better-sqlite3".'
  );
}
