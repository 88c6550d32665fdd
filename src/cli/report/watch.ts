import { resolve } from "node:path";
import { checkWholeNumber } from "../../common/check-input.ts";
import { watch } from "../../report/watch/watch.ts";
import { endProgress } from "../output.ts";
import { type RunFlags, runSettings } from "./project.ts";

export async function watchCommand(
  folder: string,
  { only, port = 0, ...flags }: RunFlags & { only?: string; port?: number },
): Promise<void> {
  checkWholeNumber("--port", port, 0, 65_535);
  await watch({
    ...(await runSettings(flags)),
    chaptersDir: resolve(folder),
    only,
    port,
    onListening: (url) => console.log(`The report is at ${url} (Ctrl-C stops).`),
    onPass(error) {
      endProgress();
      console.error(error ?? "The page is up to date.");
    },
  });
}
