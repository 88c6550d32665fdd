import { once } from "node:events";
import { realpathSync } from "node:fs";
import { messageOf } from "../../common/message-of.ts";
import { describeFailure } from "../describe-problem.ts";
import { withWorkspace } from "../execute/workspace.ts";
import type { RunSettings } from "../generate.ts";
import { ChapterError } from "../problem.ts";
import { listChapters } from "../read/list-chapters.ts";
import { missingFiles } from "./missing-files.ts";
import { startPreview } from "./preview-server.ts";
import { Rebuilder } from "./rebuilder.ts";
import { watchSaves } from "./saves.ts";

export interface WatchOptions extends RunSettings {
  chaptersDir: string;
  port: number;
  /** Ends the watch. */
  signal: AbortSignal;
  onListening(url: string): void;
  /** After every pass, with its error if it failed. */
  onPass(error?: string): void;
}

/** Serves the report from memory until `signal` aborts. Writes nothing to `build/` or `runs/`. */
export async function watch(options: WatchOptions): Promise<void> {
  const { signal, onPass } = options;
  listChapters(options.chaptersDir);
  const chaptersDir = realpathSync(options.chaptersDir);
  const server = await startPreview(options.port);
  const saved: string[] = [];
  // A save ends the pass that is running: it may be the repair of an endless loop.
  let outdated = new AbortController();
  signal.addEventListener("abort", () => outdated.abort());
  function onSave(path: string): void {
    saved.push(path);
    outdated.abort();
  }
  const touched: string[] = [];
  let onIdle: (() => void) | undefined;
  // This may be a running chapter's own work, so it is looked at between passes.
  function onOtherChange(path: string): void {
    touched.push(path);
    onIdle?.();
  }
  function showFailure(error: unknown): void {
    const text = error instanceof ChapterError ? describeFailure(error) : messageOf(error);
    server.showError(text);
    onPass(text);
  }

  const saves = await watchSaves(chaptersDir, onSave, onOtherChange, showFailure);
  options.onListening(server.url);
  await withWorkspace(async (workspace) => {
    const rebuilder = new Rebuilder(chaptersDir, {
      ...options,
      workspace,
      onInput: saves.addInput,
    });
    while (!signal.aborted) {
      outdated = new AbortController();
      for (const path of saved.splice(0)) rebuilder.noteSave(path);
      try {
        server.showPage(await rebuilder.pass(outdated.signal));
        onPass();
      } catch (error) {
        if (error instanceof ChapterError) missingFiles(error).forEach(saves.addInput);
        if (!outdated.signal.aborted) showFailure(error);
      }
      onIdle = () => {
        for (const path of new Set(touched.splice(0))) {
          if (rebuilder.noteOtherChange(path)) outdated.abort();
        }
      };
      onIdle();
      if (!outdated.signal.aborted) await once(outdated.signal, "abort");
      onIdle = undefined;
    }
  }).finally(() => {
    server.close();
    return saves.close();
  });
}
