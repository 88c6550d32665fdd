import { cached } from "../../common/cached.ts";
import type { Output } from "../../notebook/outputs.ts";
import { abbreviate } from "../../notebook/values/format.ts";
import type { Snippet } from "../read/chapter.ts";
import { uniqueNames } from "../read/names.ts";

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
