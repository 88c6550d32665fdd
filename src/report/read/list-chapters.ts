import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { didYouMean } from "../../common/wording.ts";
import { displayPath } from "../base/problem.ts";
import type { ChapterFile } from "./chapter.ts";
import { slugify, uniqueNames } from "./names.ts";

export function listChapters(folder: string): ChapterFile[] {
  const shown = displayPath(folder);
  if (!existsSync(folder)) throw new UsageError(`There is no chapters folder ${shown}`);
  if (!statSync(folder).isDirectory()) {
    throw new UsageError(`${shown} is a file. Name the folder that holds the chapters.`);
  }
  const dir = realpathSync(folder);
  // Editors and archivers leave files such as ".#1-intro.md" and "._1-intro.md".
  const names = readdirSync(dir, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /^(?!\.|~\$).*\.md$/is.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    // A fixed locale: the order must not depend on the machine.
    .sort((a, b) => stemOf(a).localeCompare(stemOf(b), "en", { numeric: true }));
  if (names.length === 0) {
    throw new UsageError(`There is no chapter (*.md) in ${shown}. "lost-reply init" writes one.`);
  }
  const uniqueId = uniqueNames((name, repeat) => `${name}-${repeat + 1}`);
  return names.map((name, index) => ({
    path: join(dir, name),
    name: name.normalize(),
    id: uniqueId(`ch-${slugify(stemOf(name).replace(/^\d+[-_. ]+(?=.)/, ""))}`),
    isFirst: index === 0,
  }));
}

export function stemOf(name: string): string {
  return name.replace(/\.md$/i, "");
}

/** By its file name, its path, its name without ".md", or the number that the name starts with. */
export function chooseChapter(wanted: string, files: ChapterFile[]): string {
  const stem = stemOf(basename(wanted)).normalize();
  const names = files.map(({ name }) => name);
  const exact = names.find((name) => stemOf(name) === stem);
  const near = names.filter((name) => {
    const [, number, rest] = /^(\d+)[-_. ]*(.*)$/s.exec(stemOf(name)) ?? [];
    return rest === stem || (/^\d+$/.test(stem) && Number(number) === Number(stem));
  });
  const found = exact ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  const hint = didYouMean(`${stem}.md`, names);
  throw new UsageError(`--only: "${wanted}" does not name one chapter.${hint}`);
}
