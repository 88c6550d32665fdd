import stringify from "json-stringify-pretty-compact";
import { cached } from "../../common/cached.ts";
import { sha256 } from "../../common/sha256.ts";
import type { Output } from "../../notebook/outputs.ts";
import { isRecord, type Json } from "../../notebook/values/encode.ts";
import { abbreviate } from "../../notebook/values/format.ts";
import type { Snippet } from "../read/chapter.ts";
import { uniqueNames } from "../read/names.ts";

export const generatorName: string = "lost-reply";
/**
 * The format of the page, the results and the manifest. Every release must read all earlier
 * formats.
 */
export const formatVersion: number = 1;

export type ItemResult = { [field: string]: Json };
/** By the items' keys, in the order of the page. */
export type ChapterResults = { [key: string]: ItemResult };

export type Results = {
  generator: string;
  format: number;
  /** By the chapters' file names, in the order of the page. */
  chapters: { [name: string]: ChapterResults };
};

/** JSON for review: what is short, such as a table's row, takes one line. */
export function jsonText(value: Json): string {
  return `${stringify(value, { maxLength: 120 })}\n`;
}

export function chapterResults(items: { key: string; output: Output }[]): ChapterResults {
  const entries = items.map(({ key, output }) => [key, stored(output)]);
  // Drops the fields that are undefined.
  return JSON.parse(JSON.stringify(Object.fromEntries(entries))) as ChapterResults;
}

/** Drawings are in the page already; the results hold what they show, and their hash. */
function stored(output: Output): object {
  if (output.kind === "claim") return { ...output, failure: undefined };
  if (output.kind === "chart") {
    const { spec, ...rest } = output;
    return { ...rest, data: inlineData(spec) };
  }
  if (output.kind === "figure") {
    const { svg, widget, ...rest } = output;
    const propsSha256 = widget && sha256(JSON.stringify(widget.props));
    return { ...rest, svgSha256: sha256(svg), widget: widget?.module, propsSha256 };
  }
  return output;
}

/** Every data set of a specification, those of its layers and lookups included. */
function inlineData(spec: Json | undefined): Json[] {
  if (Array.isArray(spec)) return spec.flatMap(inlineData);
  if (!isRecord(spec)) return [];
  return Object.entries(spec).flatMap(([key, value]) => {
    if (key === "datasets" && isRecord(value)) return Object.values(value);
    if (key !== "data" || !isRecord(value)) return inlineData(value);
    return value.name === undefined || value.values ? [value.values ?? value] : [];
  });
}

export type Versions = { [name: string]: string };

export type Manifest = {
  generator: string;
  format: number;
  platform: string;
  /** Node, V8, and the engines that the chapters started. */
  runtime: Versions;
  /** This package, and those that drew the page. */
  renderer: Versions;
  /** The packages that checked and compiled the chapters, and those that the chapters import. */
  packages: Versions;
  inputs: { [name: string]: string };
  resultsSha256: string;
};

/** Names a chapter's items by their content and not their position, so a new cell renames none. */
export function itemKeys(): (output: Output, snippet: Snippet) => string {
  const unique = uniqueNames((key, repeat) => `${key} (${repeat + 1})`);
  return (output, snippet) => unique(`${output.kind}: ${nameOf(output, snippet)}`);
}

function nameOf(output: Output, snippet: Snippet): string {
  switch (output.kind) {
    case "claim":
      return output.statement;
    case "value":
      return snippet.code;
    case "thrown":
      return snippet.throws ?? "";
    case "output":
      return lineWith(snippet, "console.");
    case "listing":
      return output.caption ?? output.fold ?? lineWith(snippet, "listing(");
    default:
      return output.label ?? output.caption ?? output.fold ?? lineWith(snippet, `${output.kind}(`);
  }
}

const linesOf = new WeakMap<Snippet, Map<string, string>>();

/** The first line of the cell with this call, or else its first line that is no import. */
function lineWith(snippet: Snippet, call: string): string {
  const known = cached(linesOf, snippet, () => new Map<string, string>());
  return cached(known, call, () => {
    const lines = snippet.code.split("\n").filter((line) => !/^\s*(import\b|\/\/|$)/.test(line));
    const line = lines.find((each) => each.includes(call)) ?? lines[0] ?? "";
    return abbreviate(line.trim(), 80);
  });
}
