import { rmSync } from "node:fs";
import { join } from "node:path";
import { isOwnSource } from "../../common/sources.js";
import type { Workspace } from "../execute/workspace.ts";
import { type Generated, type GenerateOptions, generate } from "../pipeline/generate.ts";
import { chooseChapter, listChapters } from "../read/list-chapters.ts";
import { FolderChanges } from "./folder-changes.ts";
import { Memory } from "./memory.ts";

type RebuildOptions = Omit<GenerateOptions, "only"> & { only?: string };

/** Builds the report again and again, rerunning only the chapters whose code or inputs have changed. */
export class Rebuilder {
  readonly #chaptersDir: string;
  readonly #options: RebuildOptions;
  readonly #folder: FolderChanges;
  #memory: Memory = new Memory();
  #chapterNames: string = "";
  #passDir?: string;

  constructor(chaptersDir: string, options: RebuildOptions) {
    this.#chaptersDir = chaptersDir;
    this.#options = options;
    this.#folder = new FolderChanges(chaptersDir);
  }

  /** Call this only between passes. */
  noteSave(path: string): void {
    if (isOwnSource(path)) this.#memory = new Memory();
    if (/\.([cm]?[jt]s|json)$/.test(path)) this.#memory.forgetTypes();
  }

  /** Call this only between passes. Returns whether some chapter must now run again. */
  noteFolderChanges(): boolean {
    return this.#memory.forgetReadersOf(this.#folder.take());
  }

  /** Forgets the changes in the folder, because the chapters made them. */
  ignoreFolderChanges(): void {
    this.#folder.take();
  }

  async pass(signal: AbortSignal): Promise<Generated> {
    this.noteFolderChanges();
    const files = listChapters(this.#chaptersDir);
    const names = files.map(({ name }) => name).join("/");
    if (names !== this.#chapterNames) this.#memory.forgetPages();
    this.#chapterNames = names;
    const { only: wanted } = this.#options;
    const only = wanted === undefined ? wanted : chooseChapter(wanted, files);
    const options = { ...this.#options, only, signal, workspace: this.#freshWorkspace() };
    return generate(files, options, this.#memory);
  }

  /** The scratch files of a pass last until the next, so that a failed case can be looked at. */
  #freshWorkspace(): Workspace {
    const { workspace } = this.#options;
    if (this.#passDir) rmSync(this.#passDir, { recursive: true, force: true });
    const dir = workspace.freshPath();
    this.#passDir = dir;
    let count = 0;
    return { ...workspace, freshPath: () => join(dir, String(++count)) };
  }
}
