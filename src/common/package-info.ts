import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installedDir, packageDir } from "./sources.js";

type Source = string | { browser: string; default: string };

interface PackageJson {
  name?: string;
  version?: string;
  private?: boolean;
  engines?: { node: string };
  dependencies?: Record<string, string>;
  exports?: Record<string, string | { "lost-reply-source": Source }>;
}

export interface PackageVersion {
  name: string;
  version: string;
}

const own = readPackageJson(packageDir) as Required<PackageJson>;
export const packageName: string = own.name;
export const packageVersion: string = own.version;
export const packageEngines: string = own.engines.node;
export const packageDependencies: readonly string[] = Object.keys(own.dependencies);

/** "lost-reply/notebook" and its like, with their sources. Chapters need no installed copy. */
export function entryPoints(platform?: string): Map<string, string> {
  const condition = platform === "browser" ? "browser" : "default";
  return new Map(
    Object.entries(own.exports).map(([key, target]) => {
      const source = typeof target === "string" ? target : target["lost-reply-source"];
      const path = typeof source === "string" ? source : source[condition];
      return [own.name + key.slice(1), join(packageDir, path)];
    }),
  );
}

/** Where one of our own dependencies is installed. */
export function dependencyDir(name: string): string {
  const found = installedDir(name, import.meta.url);
  if (!found) throw new Error(`The package "${name}" is not installed. Run "npm ci".`);
  return found;
}

/** The package that a file or folder belongs to. */
export function packageAt(path: string): PackageVersion | undefined {
  const { name, version } = readPackageJson(path);
  if (name && version) return { name, version };
  return dirname(path) === path ? undefined : packageAt(dirname(path));
}

export function readPackageJson(dir: string): PackageJson {
  const path = join(dir, "package.json");
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as PackageJson) : {};
}
