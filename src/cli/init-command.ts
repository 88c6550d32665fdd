import { resolve } from "node:path";
import type { Command } from "commander";
import { displayPath } from "../report/base/problem.ts";
import { init } from "../report/init/init.ts";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a small starter chapter; overwrites nothing")
    .argument("[chapters]", "the folder to write it to", "chapters")
    .addHelpText("after", "\nExample:\n  lost-reply init && lost-reply build")
    .action((folder: string) => {
      console.log(`Wrote ${displayPath(init(resolve(folder)))}.`);
      console.log('Give its folder to "lost-reply watch" to preview it, or to "lost-reply build".');
    });
}
