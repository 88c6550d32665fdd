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

/**
 * Runs a compiled module any number of times. As in a new process, each copy has its own variables,
 * `globalThis` and `process.env`.
 */
export class ModuleCopies {
  private readonly run: (...given: unknown[]) => void;
  private readonly env = { ...process.env };

  constructor(private readonly compiled: CompiledModule) {
    const names = ["module", "exports", "require", "__mustRun", "__caught", "__step", "__global"];
    this.run = compileFunction(compiled.code, names, { filename: FILE_NAME }) as typeof this.run;
  }

  /** The exports of a new copy. */
  next(): Record<string, Protocol> {
    const module = { exports: {} };
    const ownProcess = overlay(process, { env: { ...this.env } });
    const ownGlobal = overlay(globalThis, { process: ownProcess });
    const require = (name: string): unknown => {
      // The module may lie where `lost-reply` is not installed, and must use this very simulator.
      if (name === "lost-reply/simulator") return simulator;
      return /^(node:)?process$/.test(name) ? ownProcess : createRequire(this.compiled.path)(name);
    };
    try {
      // A time or a random value that it read as it loads would differ after a restart.
      deterministicallyWithImports(() =>
        unchecked(() =>
          this.run(
            module,
            module.exports,
            require,
            mustRun,
            noteCaught,
            stepIfGenerator,
            ownGlobal,
          ),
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

/** Looks like `shared`, but whatever is written to it goes into `own`. */
function overlay(shared: object, own: object): object {
  return new Proxy(own, {
    get: (_, name) => Reflect.get(name in own ? own : shared, name),
    has: (_, name) => name in own || name in shared,
    // An import of "node:process" copies the properties that these two list.
    ownKeys: () => [...new Set([...Reflect.ownKeys(own), ...Reflect.ownKeys(shared)])],
    getOwnPropertyDescriptor(_, name) {
      const mine = Reflect.getOwnPropertyDescriptor(own, name);
      if (mine || !Object.hasOwn(shared, name)) return mine;
      return { get: () => Reflect.get(shared, name), enumerable: true, configurable: true };
    },
    set: (_, name, value) => Reflect.set(own, name, value),
  });
}
