import { readdirSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";

export function isInside(dir: string, path: string): boolean {
  const route = relative(dir, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A relative path that reads the same on every system. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/").normalize();
}

/** The absolute paths of all files below a folder. */
export function filesBelow(dir: string): string[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}
