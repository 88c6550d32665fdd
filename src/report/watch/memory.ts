import { isOwnSource, sourceFiles } from "../../common/sources.js";
import type { ChapterModule } from "../compile/chapter-module.ts";
import type { Recording, RecordOptions } from "../execute/record-chapter.ts";
import type { FinishedChapter, FinishOptions } from "../pipeline/finish-chapter.ts";
import { freshStages, type Stages } from "../pipeline/generate.ts";
import type { Chapter, ChapterFile } from "../read/chapter.ts";
import type { Assets } from "../render/draft/assets.ts";
import { changedInput, hashInput, hashInputs, type Inputs } from "../results/inputs.ts";
import { isCode } from "./folder-changes.ts";

/**
 * The stages of a build, each skipped while what it depends on is the same. Inputs are compared by
 * their contents, so a save that was reported late, or never, still cannot leave an old result.
 */
export class Memory implements Stages {
  // Each of these is by the chapter's path.
  readonly #chapters: Map<string, { signature: string; chapter: Chapter }> = new Map();
  readonly #checkedCode: Map<string, string> = new Map();
  readonly #runs: Map<string, { code: string; recording: Recording }> = new Map();
  readonly #finished: Map<string, FinishedChapter> = new Map();
  #assets?: Assets;
  #hasOwnEdits = false;

  read = async (file: ChapterFile, before?: Chapter): Promise<Chapter> => {
    const signature = JSON.stringify([
      file,
      hashInput(file.path),
      before?.definitions,
      before?.standing,
    ]);
    const known = this.#chapters.get(file.path);
    if (known?.signature === signature) return known.chapter;
    const chapter = await freshStages.read(file, before);
    this.#chapters.set(file.path, { signature, chapter });
    return chapter;
  };

  checkTypes: Stages["checkTypes"] = async (modules, options) => {
    const edited = modules.filter(
      ({ chapter, code }) => this.#checkedCode.get(chapter.path) !== code,
    );
    await freshStages.checkTypes(edited, { ...options, hasOwnEdits: this.#hasOwnEdits });
    for (const { chapter, code } of edited) this.#checkedCode.set(chapter.path, code);
  };

  record = async (module: ChapterModule, options: RecordOptions): Promise<Recording> => {
    const { chapter, code } = module;
    const known = this.#runs.get(chapter.path);
    const hasPassed = known?.recording.events.some(({ type }) => type === "finished");
    if (known?.code === code && hasPassed && !changedInput(known.recording.inputs)) {
      return known.recording;
    }
    const recording = await freshStages.record(module, options);
    this.#runs.set(chapter.path, { code, recording });
    return recording;
  };

  finish = async (module: ChapterModule, options: FinishOptions): Promise<FinishedChapter> => {
    const known = this.#finished.get(module.chapter.path);
    if (known?.draft.chapter === module.chapter && !changedInput(known.draft.inputs)) return known;
    const finished = await freshStages.finish(module, options);
    this.#finished.set(module.chapter.path, finished);
    return finished;
  };

  pageAssets = async (): Promise<Assets> => {
    this.#assets ??= await freshStages.pageAssets();
    return this.#assets;
  };

  /** A preview goes on after an edit to src/, which the chapters import as it is now. */
  ownSources = (): Inputs => hashInputs(sourceFiles());

  /** Call this between passes, for each file that was saved. */
  noteSave(path: string): void {
    // A file of types is in no bundle, but can break any chapter.
    if (/\.([cm]?[jt]s|json)$/.test(path)) this.#checkedCode.clear();
    if (!isOwnSource(path)) return;
    this.#hasOwnEdits = true;
    this.#runs.clear();
    this.#finished.clear();
    this.#assets = undefined;
  }

  /**
   * A package or a module of Node can open any file, so a run that imports one is forgotten when any
   * file changes, other than imported code. Returns whether some run was forgotten.
   */
  forgetReadersOf(changed: string[]): boolean {
    const recordings = [...this.#runs.values()].map(({ recording }) => recording);
    const users = [...recordings, ...Array.from(this.#finished.values(), ({ draft }) => draft)];
    if (changed.every((path) => isCode(path) && users.some(({ inputs }) => inputs.has(path))))
      return false;
    const readers = [...this.#runs].filter(([, { recording }]) =>
      recording.bundle.imports.some(({ isByAuthor }) => isByAuthor),
    );
    for (const [chapterPath] of readers) {
      this.#runs.delete(chapterPath);
      this.#finished.delete(chapterPath);
    }
    return readers.length > 0;
  }
}
