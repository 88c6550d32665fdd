import { expect, onTestFinished } from "vitest";
import { watch } from "../watch/watch.ts";
import { project } from "./project.ts";

export async function watching(files, options) {
  const report = project(files);
  const stop = new AbortController();
  const ran = [];
  let ended;
  const url = await new Promise((onListening) => {
    const onChapterDone = (name) => ran.push(name);
    const { chaptersDir } = report;
    ended = watch({
      chaptersDir,
      port: 0,
      timeoutSeconds: 600,
      signal: stop.signal,
      onListening,
      onChapterDone,
      onPass() {},
      ...options,
    });
  });
  onTestFinished(() => {
    stop.abort();
    return ended;
  });
  const page = async () => (await fetch(url)).text();
  const shows = (text) => expect.poll(page, { timeout: 60_000 }).toContain(text);
  return { ...report, url, ran, page, shows };
}
