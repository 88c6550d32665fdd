import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { packageDir } from "../../common/sources.js";
import { describeFailure, displayPath } from "../../report/base/problem.ts";
import { recordedOwner } from "../../report/publish/report-files.ts";
import { verify } from "../../report/verify/verify.ts";
import { endProgress } from "../output.ts";
import { findProject, type RunFlags, runSettings, usesBundled } from "./project.ts";
import { describeVerification } from "./verify-outcome.ts";

interface VerifyFlags extends RunFlags {
  chapters?: string;
  only?: string;
  runs?: string;
  sameInputs?: boolean;
}

export async function verifyCommand(named: string | undefined, flags: VerifyFlags): Promise<void> {
  // After "build notes", the report in ./build is not that of ./chapters.
  const isLocalReport = resolve(named ?? "build") === resolve("build");
  const owner =
    isLocalReport || !existsSync("chapters") ? recordedOwner(resolve("build")) : undefined;
  const chapters = flags.chapters ?? owner;
  // A script takes exit code 0 to be about its own report, so the bundled one must be named.
  if (named === undefined && usesBundled(chapters)) {
    throw new UsageError(
      "There is no ./chapters folder. Say which report to verify:\n" +
        "  yours:            lost-reply verify <report> --chapters <dir>\n" +
        `  the bundled one:  lost-reply verify ${displayPath(join(packageDir, "build"))}`,
    );
  }
  const { chaptersDir, baseDir } = findProject(chapters);
  // One chapter cannot vouch for a page, so by default it is compared with the numbers alone.
  const usual = flags.only === undefined ? "build" : "build/results.json";
  const publishedPath = resolve(named ?? join(baseDir, usual));
  const verification = await verify({
    ...(await runSettings(flags)),
    chaptersDir,
    publishedPath,
    only: flags.only,
    runsDir: flags.runs === undefined ? undefined : resolve(flags.runs),
  });
  endProgress();
  const path = displayPath(publishedPath);
  if (verification.falseClaims) console.error(`${describeFailure(verification.falseClaims)}\n`);
  const { text, exitCode } = describeVerification(verification, path, flags);
  console.log(text);
  process.exitCode = exitCode;
}
