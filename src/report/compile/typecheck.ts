import { dirname, join, relative, resolve } from "node:path";
import {
  type API,
  type Diagnostic,
  ModuleDetectionKind,
  ModuleKind,
  ModuleResolutionKind,
  type Program,
  ScriptTarget,
} from "typescript/async";
import { createFileSystemLayer } from "typescript/fs";
import { dependencyDir, entryPoints } from "../../common/package-info.ts";
import { sourceDir, typesDir } from "../../common/sources.js";
import { didYouMean } from "../../common/wording.ts";
import { isInside } from "../base/paths.ts";
import { ChapterError, type Problem } from "../base/problem.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { placeInFile } from "./stack.ts";
import { type CheckerOptions, withTypeChecker } from "./type-checker.ts";

const maxDiagnostics = 100;
/** This error is ignored: the exports of a package without types are `any`. */
const packageWithoutTypes = 7016;

/** Checks the chapters and the author's files that they import. Installed code is trusted. */
export function typecheck(modules: ChapterModule[], options: CheckerOptions): Promise<void> {
  return withTypeChecker(options, (api) => check(api, modules, options));
}

async function check(
  api: API,
  modules: ChapterModule[],
  { chaptersDir, onChecked, hasOwnEdits }: CheckerOptions,
): Promise<void> {
  const snapshot = await api.createSnapshot({
    fileSystem: createFileSystemLayer(modules.map(({ path, code }) => [path, code])),
    createPrograms: [
      { rootFiles: modules.map(({ path }) => path), compilerOptions: compilerOptions(hasOwnEdits) },
    ],
  });
  const [program] = snapshot.operation.createdPrograms;
  const files = (await program.getSourceFileNames()).filter(
    (path) =>
      /\.[cm]?ts$/.test(path) &&
      ![sourceDir, typesDir].some((dir) => isInside(dir, path)) &&
      !isInstalled(path, dirname(chaptersDir)) &&
      !/[\\/]lib\.[\w.]+\.d\.ts$/.test(path),
  );
  const byPath = new Map(modules.map((module) => [module.path, module]));
  for (const path of files) if (!byPath.has(resolve(path))) onChecked?.(resolve(path));
  const syntax = await program.getSyntacticDiagnostics(files);
  // After a syntax error the types mean nothing.
  const diagnostics =
    syntax.length > 0 ? syntax.slice(0, 1) : await program.getSemanticDiagnostics(files);
  const errors = diagnostics.filter(({ code }) => code !== packageWithoutTypes);
  const problems = await Promise.all(
    errors.slice(0, maxDiagnostics).map((each) => toProblem(each, byPath, program)),
  );
  if (problems.length > 0) throw new ChapterError(problems);
}

/** The project itself may be installed, as the bundled report is. */
function isInstalled(path: string, projectDir: string): boolean {
  const name = isInside(projectDir, path) ? relative(projectDir, path) : path;
  return /(^|[\\/])node_modules[\\/]/.test(name);
}

function compilerOptions(hasOwnEdits?: boolean): Parameters<API["createProgram"]>[1] {
  // The declarations take half as long to read as the source.
  const typesOf = (file: string): string =>
    hasOwnEdits ? file : file.replace(sourceDir, () => typesDir).replace(/\.ts$/, ".d.ts");
  const paths = [...entryPoints()].map(([name, file]) => [name, [typesOf(file)]]);
  return {
    strict: true,
    target: ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts", "lib.esnext.disposable.d.ts"],
    module: ModuleKind.Preserve,
    moduleResolution: ModuleResolutionKind.Bundler,
    moduleDetection: ModuleDetectionKind.Force,
    isolatedModules: true,
    allowImportingTsExtensions: true,
    allowJs: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    noEmit: true,
    types: ["node"],
    typeRoots: [dirname(dependencyDir("@types/node"))],
    paths: {
      ...Object.fromEntries(paths),
      "better-sqlite3": [join(dependencyDir("@types/better-sqlite3"), "index.d.ts")],
    },
  };
}

async function toProblem(
  diagnostic: Diagnostic,
  modules: Map<string, ChapterModule>,
  program: Program,
): Promise<Problem> {
  const path = resolve(diagnostic.fileName ?? "");
  const { line = 0, character = 0 } = diagnostic.startPosition ?? {};
  const position = { line: line + 1, column: character + 1 };
  const at = modules.get(path)?.locate(position) ?? placeInFile(path, position);
  const hint = await literalHint(diagnostic, program);
  return {
    at,
    message: `${diagnostic.code < 2000 ? "Syntax" : "Type"} error: ${flatten(diagnostic, "\n  ")}${hint} (TS${diagnostic.code})`,
  };
}

function flatten({ text, messageChain = [] }: Diagnostic, indent: string): string {
  return text + messageChain.map((inner) => indent + flatten(inner, `${indent}  `)).join("");
}

/** For a misspelt string where a union of names is wanted, the compiler offers no nearest name. */
async function literalHint(diagnostic: Diagnostic, program: Program): Promise<string> {
  const [, given] =
    /^(?:Argument of type|Type) '"(.*?)"' is not assignable/.exec(diagnostic.text) ?? [];
  if (given === undefined || !diagnostic.fileName || diagnostic.text.includes("Did you mean"))
    return "";
  const { getTokenAtPosition, isStringLiteral } = await import("typescript/ast");
  const file = await program.getSourceFile(diagnostic.fileName);
  const node = file && getTokenAtPosition(file, diagnostic.pos);
  if (!node || !isStringLiteral(node)) return "";
  const wanted = await program.getProject().checker.getContextualType(node);
  const members = wanted?.isUnionType() ? await wanted.getTypes() : [];
  return didYouMean(
    given,
    members.flatMap((member) => (member.isStringLiteralType() ? [member.value] : [])),
  );
}
