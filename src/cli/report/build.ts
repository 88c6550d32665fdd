import { join, resolve } from "node:path";
import { count } from "../../common/wording.ts";
import { displayPath } from "../../report/base/problem.ts";
import { build } from "../../report/build.ts";
import { endProgress } from "../output.ts";
import { describeDifferences, summarise } from "./differences.ts";
import { findProject, type RunFlags, runSettings } from "./project.ts";

interface BuildFlags extends RunFlags {
  out?: string;
  runs?: string;
}

export async function buildCommand(named: string | undefined, flags: BuildFlags): Promise<void> {
  const { chaptersDir, baseDir } = findProject(named);
  const { pagePath, results, changes } = await build({
    ...(await runSettings(flags)),
    chaptersDir,
    outDir: resolve(flags.out ?? join(baseDir, "build")),
    keepOtherReport: flags.out === undefined,
    runsDir: resolve(flags.runs ?? join(baseDir, "runs")),
  });
  endProgress();
  console.log(`Built ${displayPath(pagePath)}: ${summarise(results.chapters)}.`);
  if (changes?.length === 0) console.log("The results are those of the report that it replaces.");
  else if (changes) {
    console.log(`${count(changes.length, "difference")} from the report that it replaces:`);
    console.log(describeDifferences(changes, ["was", "now"]));
  }
}
