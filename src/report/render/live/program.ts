// Turns the text of a live cell into the script of a worker. The build and the page both use it.
import { transform } from "sucrase";
import type { Output } from "../../../notebook/outputs.ts";

/** What a live cell needs besides its own text. */
export interface LiveCell {
  /** The import statements of its chapter's other cells. */
  imports: string;
  /** The chapter's own modules that it uses. Each is a script that declares `exported`. */
  modules: Record<string, string>;
  throws?: string;
}

/** What the worker finds in `self.live`. */
export interface Program {
  run(require: (name: string) => unknown, exports: object): Promise<void>;
  modules: Record<string, (require: (name: string) => unknown) => unknown>;
  throws?: string;
}

/** The worker's one message. */
export interface Outcome {
  outputs: Output[];
  error?: { message: string; stack: string };
}

/** Every line keeps its place, and an import that the cell does not use is dropped. */
export function toJavaScript(code: string, imports: string): string {
  // In a block, the cell's own names come before the imported ones.
  return transform(`${imports}\n{${code}\n}`, {
    transforms: ["typescript", "imports"],
    disableESTransforms: true,
  }).code;
}

export function workerScript(code: string, cell: LiveCell, runtime: string): string {
  const modules = Object.entries(cell.modules).map(
    ([name, script]) => `${JSON.stringify(name)}(require) { ${script}\nreturn exported; }`,
  );
  return `self.live = { async run(require, exports) { ${toJavaScript(code, cell.imports)} },
    modules: { ${modules.join(",")} }, throws: ${JSON.stringify(cell.throws)} };
    ${runtime}`;
}

/** The first of these lines of the script that belongs to the cell, as a line of the cell. */
export function lineInCell(lines: number[], code: string, cell: LiveCell): number | undefined {
  const [before, length] = [cell.imports.split("\n").length, code.split("\n").length];
  return lines.map((line) => line - before).find((line) => line >= 1 && line <= length);
}

/** The line of each frame of a stack trace, in any browser. */
export function linesOf(stack: string): number[] {
  return Array.from(stack.matchAll(/:(\d+):\d+\)?$/gm), ([, line]) => Number(line));
}
