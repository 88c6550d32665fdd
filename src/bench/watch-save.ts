import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { bin, inProject, type Sample } from "./measure.ts";

/** An author does not save again in the instant that the page appears. */
const PAUSE_MS = 500;

/** From writing the chapter to holding the new page, for the first save after `watch` has started. */
export function watchSave(chapter: string, added: string, shown: string): Promise<Sample> {
  return inProject([chapter], async (dir) => {
    const watch = spawn(process.execPath, [bin, "watch"], { cwd: dir });
    const ended = once(watch, "exit");
    const progress = createInterface(watch.stderr)[Symbol.asyncIterator]();
    const passEnds = async (): Promise<void> => {
      for (;;) {
        const { done, value } = await progress.next();
        if (value === "The page is up to date.") return;
        if (done || !value.startsWith("[")) throw new Error(`watch failed: ${value}`);
      }
    };
    try {
      const address = once(watch.stdout, "data");
      await passEnds();
      const url = /http:\S+/.exec(String(await address))?.[0] ?? "";
      await download(url);
      await delay(PAUSE_MS);
      const start = performance.now();
      writeFileSync(join(dir, "chapters", "1.md"), `${chapter}\n${added}\n`);
      await passEnds();
      const page = await download(url);
      const seconds = (performance.now() - start) / 1000;
      if (!page.includes(shown)) throw new Error("watch served the old page.");
      return { seconds };
    } finally {
      watch.kill();
      await ended;
    }
  });
}

/** With an agent of its own: `fetch` can be set to send even loopback requests to HTTP_PROXY. */
async function download(url: string): Promise<string> {
  const [response] = await once(get(url, { agent: false }), "response");
  return text(response);
}
