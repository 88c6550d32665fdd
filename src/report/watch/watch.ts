import { once } from "node:events";
import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../common/errors.ts";
import { sourceDir } from "../../common/sources.js";
import { isInside } from "../base/paths.ts";
import { ChapterError, describeFailure } from "../base/problem.ts";
import { withWorkspace } from "../execute/workspace.ts";
import { generate, type RunSettings } from "../pipeline/generate.ts";
import type { ChapterFile } from "../read/chapter.ts";
import { chooseChapter, listChapters } from "../read/list-chapters.ts";
import { folderChanges } from "./folder-changes.ts";
import { Memory } from "./memory.ts";
import { startPreview } from "./preview-server.ts";
import { missingFiles, watchSaves } from "./saves.ts";

interface WatchOptions extends RunSettings {
  chaptersDir: string;
  /** Previews this chapter alone. */
  only?: string;
  port: number;
  /** Ends the watch. */
  signal: AbortSignal;
  onListening(url: string): void;
  /** After every pass, with its error if it failed. */
  onPass(error?: string): void;
}

/** A chapter that writes a file and shows something new each time would otherwise run for ever. */
const maxRepeats = 5;

/** What this process has loaded. The page's styles and script, and the simulator, are read anew. */
const generatorCode = /^(cli|common|notebook|report)\b(?!.*[\\/]browser[\\/]).*\.[jt]s$/;

/** Serves the report from memory until `signal` aborts. Writes nothing to `build/` or `runs/`. */
export async function watch(options: WatchOptions): Promise<void> {
  const { signal, onPass } = options;
  const choose = (files: ChapterFile[]): string | undefined =>
    options.only === undefined ? undefined : chooseChapter(options.only, files);
  // Wrong usage ends the command. Later errors only show in the page.
  choose(listChapters(options.chaptersDir));
  const chaptersDir = realpathSync(options.chaptersDir);
  const server = await startPreview(options.port);
  const saved: string[] = [];
  // A save ends the pass that is running: it may be the repair of an endless loop.
  let outdated = new AbortController();
  signal.addEventListener("abort", () => outdated.abort());
  let needsRestart = false;
  function onSave(path: string): void {
    needsRestart ||= isInside(sourceDir, path) && generatorCode.test(relative(sourceDir, path));
    saved.push(path);
    outdated.abort();
  }
  // A running chapter may have made any other change itself, so we check those only between passes.
  let onOtherChange: (() => void) | undefined;
  function showFailure(error: unknown): string {
    const text = error instanceof ChapterError ? describeFailure(error) : messageOf(error);
    server.showError(text);
    onPass(text);
    return text;
  }

  const saves = await watchSaves(chaptersDir, onSave, () => onOtherChange?.(), showFailure);
  options.onListening(server.url);
  await withWorkspace(async (workspace) => {
    const memory = new Memory();
    const takeChanges = folderChanges(chaptersDir);
    const forgetReaders = (): boolean => memory.forgetReadersOf(takeChanges());

    /** Returns the page or the error that it shows, or nothing if a save has cut it short. */
    async function pass(): Promise<string | undefined> {
      try {
        if (needsRestart) throw new Error("The generator's code has changed. Start watch again.");
        forgetReaders();
        // The scratch files of a pass last until now, so that a failed case can be looked at.
        workspace.clear();
        const files = listChapters(chaptersDir);
        const settings = { only: choose(files), signal: outdated.signal, onInput: saves.addInput };
        const report = await generate(files, { ...options, ...settings, workspace }, memory);
        const page = server.showReport(report);
        onPass(report.falseClaims && describeFailure(report.falseClaims));
        return page;
      } catch (error) {
        if (error instanceof ChapterError) missingFiles(error).forEach(saves.addInput);
        return outdated.signal.aborted ? undefined : showFailure(error);
      }
    }

    /** A file that changed during a pass may have been read too early, or written by a chapter. */
    async function passUntilSettled(): Promise<void> {
      let shown = await pass();
      for (let repeats = 1; !outdated.signal.aborted && forgetReaders(); repeats++) {
        const before = shown;
        shown = await pass();
        const isOwnWork = shown === before || repeats === maxRepeats;
        if (isOwnWork && !outdated.signal.aborted) takeChanges();
      }
    }

    while (!signal.aborted) {
      outdated = new AbortController();
      for (const path of saved.splice(0)) memory.noteSave(path);
      await passUntilSettled();
      onOtherChange = () => forgetReaders() && outdated.abort();
      workspace.prepareRunner();
      if (!outdated.signal.aborted) await once(outdated.signal, "abort");
      onOtherChange = undefined;
    }
  }).finally(() => {
    server.close();
    return saves.close();
  });
}
