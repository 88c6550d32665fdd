import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packageDir } from "../../common/sources.js";
import { scratchDir } from "../../simulator/testing/host.ts";

/** The package in a folder of its own, compiled, without its report. */
export function copyOfPackage() {
  const copy = scratchDir();
  for (const name of ["src", "dist", "package.json", "tsconfig.json", "tsconfig.types.json"]) {
    cpSync(join(packageDir, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(packageDir, "node_modules"), join(copy, "node_modules"));
  return copy;
}
