import { createRequire, SourceMap } from "node:module";
import { dirname, relative, resolve } from "node:path";
import { compileFunction } from "node:vm";
import { messageOf, UsageError } from "../../common/errors.ts";
import { deterministicallyWithImports } from "../language/determinism.ts";
import { mustRun, noteCaught, stepIfGenerator, unchecked } from "../language/mistakes.ts";
import type { Protocol } from "../language/protocol.ts";
import * as simulator from "../portable.ts";
import type { CompiledModule } from "./compile-module.ts";

/** The name of the compiled code in a stack trace. */
const FILE_NAME = "protocol-module";
const FRAME = new RegExp(`${FILE_NAME}:(\\d+):(\\d+)`);

/** Runs a compiled module any number of times. Each copy has variables of its own. */
export class ModuleCopies {
  private readonly run: (...given: unknown[]) => void;

  constructor(private readonly compiled: CompiledModule) {
    const names = ["module", "exports", "require", "__mustRun", "__caught", "__step"];
    this.run = compileFunction(compiled.code, names, { filename: FILE_NAME }) as typeof this.run;
  }

  /** The exports of a new copy. */
  next(): Record<string, Protocol> {
    const module = { exports: {} };
    // The module may lie where `lost-reply` is not installed, and must use this very simulator.
    const require = (name: string): unknown =>
      name === "lost-reply/simulator" ? simulator : createRequire(this.compiled.path)(name);
    try {
      // A time or a random value that it read as it loads would differ after a restart.
      deterministicallyWithImports(() =>
        unchecked(() =>
          this.run(module, module.exports, require, mustRun, noteCaught, stepIfGenerator),
        ),
      );
    } catch (error) {
      throw this.withLine(error);
    }
    return module.exports;
  }

  /** The same error with the file and line of the reader's code that caused it. */
  withLine(error: unknown): UsageError {
    const { path, sourceMap } = this.compiled;
    const [, line, column] = FRAME.exec(String(Object(error).stack)) ?? [];
    const entry = new SourceMap(JSON.parse(sourceMap)).findEntry(
      Number(line) - 1,
      Number(column) - 1,
    );
    const place =
      line && "originalSource" in entry
        ? `${relative(".", resolve(dirname(path), entry.originalSource))}:${entry.originalLine + 1}`
        : relative(".", path);
    return new UsageError(`${place}: ${messageOf(error)}`);
  }
}
