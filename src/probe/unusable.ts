import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UsageError } from "../common/usage-error.ts";

/**
 * The error for a subject that cannot be measured. Whatever a subject says may hold a credential,
 * in a form that no filter would know. So its words go into a private file, never into the message.
 */
export function unusable(message: string, itsWords: string | Buffer = ""): UsageError {
  if (itsWords.length === 0) return new UsageError(message);
  const file = join(mkdtempSync(join(tmpdir(), "lost-reply-probe-")), "output.txt");
  writeFileSync(file, itsWords, { mode: 0o600 });
  return new UsageError(`${message}\nWhat it said may hold credentials, so it is in ${file}`);
}
