import * as z from "zod/mini";
import { tryParseJson, UsageError } from "../../common/errors.ts";
import { displayPath } from "../base/problem.ts";
import { formatVersion, generatorName, type Manifest, type Results } from "../results/results.ts";

const header = z.object({
  generator: z.literal(generatorName),
  format: z.int().check(z.minimum(1)),
});
const strings = z.record(z.string(), z.string());
const results = z.strictObject({
  ...header.shape,
  chapters: z.record(z.string(), z.record(z.string(), z.looseObject({ kind: z.string() }))),
});
const manifest = z.object({
  platform: z.string(),
  runtime: strings,
  renderer: strings,
  packages: strings,
  inputs: strings,
  resultsSha256: z.string(),
});

export function unreadable(path: string, why: string): never {
  throw new UsageError(`${displayPath(path)} ${why}`);
}

export function requireKnownFormat(format: number, path: string): void {
  if (format <= formatVersion) return;
  unreadable(
    path,
    `has format ${format}, which is newer than this release reads (${formatVersion}). Update ${generatorName}.`,
  );
}

export function parseResults(text: string, path: string): Results {
  return parse(text, path, results, "results") as Results;
}

export function parseManifest(text: string, path: string): Manifest {
  return parse(text, path, manifest, "manifest") as Manifest;
}

/** Returns the value as it was written, since its hash depends on the order of its keys. */
function parse(text: string, path: string, schema: z.ZodMiniType, what: string): unknown {
  const value = tryParseJson(text);
  if (value === undefined) {
    unreadable(path, `is truncated or damaged: it does not hold its ${what} as whole JSON.`);
  }
  const head = header.safeParse(value);
  if (!head.success) unreadable(path, `is not a report made by ${generatorName}.`);
  requireKnownFormat(head.data.format, path);
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue) {
    const name = JSON.stringify(("keys" in issue ? issue.keys : issue.path).join("."));
    unreadable(path, `does not hold valid ${what}: ${name} is missing or wrong.`);
  }
  // Of two values under one key, a parser keeps the last, and a person may read the first.
  if (countQuotes(text) !== countQuotes(JSON.stringify(value))) {
    unreadable(path, `does not hold valid ${what}: a key is there twice.`);
  }
  return value;
}

function countQuotes(json: string): number {
  return json.replace(/\\.|[^"\\]+/g, "").length;
}
