// A report must read the same on every machine, and must not tell whose machine built it.
import { readdirSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, parse, posix, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { attempt } from "../../common/errors.ts";
import { packageName } from "../../common/package-info.ts";
import { packageDir } from "../../common/sources.js";
import { isInside, portablePath } from "./paths.ts";

/** Absolute paths, each with the name that a report gives it. The first that holds a file names it. */
export type PathNames = readonly (readonly [path: string, name: string])[];

/** The chapters' folder, the project around it, and what their symbolic links lead to. */
export function projectNames(chaptersDir: string): PathNames {
  const projectDir = dirname(chaptersDir);
  const linked = [...linksIn(chaptersDir, true), ...linksIn(projectDir, false)].flatMap((link) => {
    const target = attempt(() => realpathSync(link));
    if (!target || isInside(projectDir, target) || isInside(target, projectDir)) return [];
    return [[target, posix.join("chapters", portablePath(chaptersDir, link))] as const];
  });
  return [[chaptersDir, "chapters"], [projectDir, "."], ...linked];
}

function linksIn(dir: string, deep: boolean): string[] {
  const entries = attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => !/^(\.git|node_modules)$/.test(name))
    .flatMap((entry) => {
      const path = join(dir, entry.name);
      if (entry.isSymbolicLink()) return path;
      return deep && entry.isDirectory() ? linksIn(path, deep) : [];
    })
    .sort();
}

/** Returns a function that rewrites these paths, and the machine's own, in every text of a value. */
export function pathHider(names: PathNames): <T>(value: T) => T {
  const all: PathNames = [
    ...names,
    [packageDir, packageName],
    [homedir(), "~"],
    [tmpdir(), "$TMPDIR"],
  ];
  const spellings = new Map(
    all
      // A top folder such as /app reveals no user name, and "/app/orders" may be the path of a
      // request.
      .filter(([path]) => path.slice(parse(path).root.length).includes(sep))
      .flatMap(([path, name]) => spellingsOf(path).map((text) => [text, name] as const))
      .reverse(),
  );
  const texts = [...spellings.keys()].sort((a, b) => b.length - a.length);
  let pattern: RegExp | undefined;
  function hideInText(text: string): string {
    if (!texts.some((each) => text.includes(each))) return text;
    pattern ??= wholePaths(texts);
    return text.replace(pattern, (found) => spellings.get(found) ?? found);
  }
  function hide(value: unknown): unknown {
    if (typeof value === "string") return hideInText(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(hide);
    return Object.fromEntries(Object.entries(value).map((entry) => entry.map(hide)));
  }
  return <T>(value: T) => hide(value) as T;
}

/** Matches these paths where they are not the middle of a longer path or name. */
function wholePaths(paths: string[]): RegExp {
  const choices = paths.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  // In a quoted string, the letter of "\n" may come just before.
  const before = String.raw`(?<!(?<!\\)[\p{L}\p{N}_.])`;
  return new RegExp(String.raw`${before}(?:${choices})(?![\p{L}\p{N}_-]|\.\w)`, "gu");
}

/** The ways to write a path: plain, as a URL, inside a URL, and inside a quoted string. */
function spellingsOf(path: string): string[] {
  const { href, pathname } = pathToFileURL(path);
  const inQuery = [path, href].flatMap((text) => [
    encodeURI(text),
    encodeURIComponent(text),
    new URLSearchParams([["", text]]).toString().slice(1),
  ]);
  return [path, href, pathname, ...inQuery, JSON.stringify(path).slice(1, -1)];
}
