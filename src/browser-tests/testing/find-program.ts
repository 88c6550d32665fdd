import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findProgram(...names) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find((path) => existsSync(path));
}
