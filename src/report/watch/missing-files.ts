import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ChapterError } from "../base/problem.ts";

/** The files whose creation might repair a failed import. Both compilers quote its name. */
export function missingFiles({ problems }: ChapterError): string[] {
  return problems
    .flatMap(({ at, message }) =>
      Array.from(message.matchAll(/(["'])(\.\.?\/.+?)\1/g), ([, , name = ""]) =>
        resolve(dirname(at.path), name),
      ),
    )
    .flatMap((path) => [path, path.replace(/js$/, "ts"), `${path}.ts`, `${path}.js`])
    .filter((path) => !existsSync(path));
}
