import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { endProgress } from "./output.ts";
import { type RunFlags, runSettings, withRunOptions } from "./run-options.ts";

export function addWatchCommand(program: Command): void {
  const command = program
    .command("watch")
    .description("serve the report on loopback, and rerun what each save affects")
    .argument("[chapters]", "the folder of *.md files", "chapters")
    .option("--only <chapter>", "preview one chapter, named by its file or its number")
    .option("--port <n>", "the port to serve on (default: a free one)", parsePort)
    .addHelpText("after", "\nExample:\n  lost-reply watch --only 4 --port 3000")
    .action(runWatch);
  withRunOptions(command);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

async function runWatch(
  folder: string,
  flags: RunFlags & { only?: string; port?: number },
): Promise<void> {
  const { watch } = await import("../report/watch/watch.ts");
  await watch({
    ...(await runSettings(flags)),
    chaptersDir: resolve(folder),
    only: flags.only,
    port: flags.port ?? 0,
    onListening: (url) => console.log(`The report is at ${url} (Ctrl-C stops).`),
    onPass(error) {
      endProgress();
      console.error(error ?? "The page is up to date.");
    },
  });
}
