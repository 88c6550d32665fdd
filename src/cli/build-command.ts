import { join, resolve } from "node:path";
import type { Command } from "commander";
import { count } from "../common/wording.ts";
import { displayPath } from "../report/base/problem.ts";
import { describeDifferences, summarise } from "./differences.ts";
import { endProgress } from "./output.ts";
import { findProject, type RunFlags, runSettings, withRunOptions } from "./run-options.ts";

interface BuildFlags extends RunFlags {
  out?: string;
  runs?: string;
}

export function addBuildCommand(program: Command): void {
  const command = program
    .command("build")
    .description("type-check and run every chapter, and write the report")
    .argument("[chapters]", "the folder of *.md files (default: ./chapters, else the bundled ones)")
    .option("--out <dir>", "where the report goes (default: build/ beside the chapters)")
    .option("--runs <dir>", "where the cases' files go (default: runs/ beside the chapters)")
    .addHelpText("after", "\nExample:\n  lost-reply build notes/chapters --out public")
    .action(runBuild);
  withRunOptions(command);
}

async function runBuild(named: string | undefined, flags: BuildFlags): Promise<void> {
  const { chaptersDir, baseDir } = findProject(named);
  const { build } = await import("../report/build.ts");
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
