// Only the commands' names and help live here: the generator loads when one of them runs.
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { displayPath } from "../../report/base/problem.ts";
import { init } from "../../report/init/init.ts";
import { example, wholeNumber } from "../arguments.ts";

const maxTimeoutSeconds = 86_400;

export function addReportCommands(program: Command): void {
  const build = program
    .command("build")
    .description("type-check and run every chapter, and write the report")
    .argument("[chapters]", "the folder of *.md files (default: ./chapters, else the bundled ones)")
    .option("--out <dir>", "where the report goes (default: build/ beside the chapters)")
    .option("--runs <dir>", "where the cases' files go (default: runs/ beside the chapters)")
    .addHelpText("after", example("build notes/chapters --out public"))
    .action(async (folder, flags) => (await import("./build.ts")).buildCommand(folder, flags));

  const verify = program
    .command("verify")
    .description("rerun the chapters and compare with a published report")
    .argument("[published]", "an index.html, a results.json, or their folder (default: build/)")
    .option(
      "--chapters <dir>",
      "the chapters to rerun (default: ./chapters, else the bundled ones)",
    )
    .option(
      "--only <chapter>",
      "rerun one chapter, and print its numbers beside the published ones",
    )
    .option("--runs <dir>", "keep the cases' files in this folder")
    .option("--same-inputs", "also fail if the report was built from other inputs, as for CI")
    .addHelpText("after", example("verify ~/Downloads/index.html", "verify --only 4 --runs runs"))
    .action(async (path, flags) => (await import("./verify.ts")).verifyCommand(path, flags));

  const watch = program
    .command("watch")
    .description("serve the report on loopback, and rerun what each save affects")
    .argument("[chapters]", "the folder of *.md files", "chapters")
    .option("--only <chapter>", "preview one chapter, named by its file or its number")
    .option("--port <n>", "the port to serve on (default: a free one)", wholeNumber)
    .addHelpText("after", example("watch --only 4 --port 3000"))
    .action(async (folder, flags) => (await import("./watch.ts")).watchCommand(folder, flags));

  for (const command of [build, verify, watch]) {
    command
      .option("--timeout <seconds>", "the longest that one chapter may run", seconds, 120)
      .option("--postgres-url <url>", "use this PostgreSQL server, not the embedded engine");
  }

  program
    .command("init")
    .description("write a small starter chapter; overwrites nothing")
    .argument("[chapters]", "the folder to write it to", "chapters")
    .addHelpText("after", example("init && lost-reply build"))
    .action((folder: string) => {
      console.log(`Wrote ${displayPath(init(resolve(folder)))}.`);
      console.log('Give its folder to "lost-reply watch" to preview it, or to "lost-reply build".');
    });
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= maxTimeoutSeconds) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${maxTimeoutSeconds}.`);
}
