import { cached } from "../../common/cached.ts";
import type { Output } from "../../notebook/outputs.ts";
import { abbreviate } from "../../notebook/values/format.ts";
import type { Step } from "../read/chapter.ts";
import { uniqueNames } from "../read/names.ts";

/** Names a chapter's items by their content and not their position, so a new cell renames none. */
export function itemKeys(): (output: Output, step: Step) => string {
  const unique = uniqueNames((key, repeat) => `${key} (${repeat + 1})`);
  return (output, step) => unique(`${output.kind}: ${nameOf(output, step)}`);
}

function nameOf(output: Output, step: Step): string {
  switch (output.kind) {
    case "claim":
      return output.statement;
    case "value":
      return step.code;
    case "thrown":
      return step.throws ?? "";
    case "output":
      return lineWith(step, "console.");
    case "listing":
      return output.caption ?? output.fold ?? lineWith(step, "listing(");
    default:
      return output.label ?? output.caption ?? output.fold ?? lineWith(step, `${output.kind}(`);
  }
}

const linesOf = new WeakMap<Step, Map<string, string>>();

/** The first line of the cell with this call, or else its first line that is no import. */
function lineWith(step: Step, call: string): string {
  const known = cached(linesOf, step, () => new Map<string, string>());
  return cached(known, call, () => {
    const lines = step.code.split("\n").filter((line) => !/^\s*(import\b|\/\/|$)/.test(line));
    const line = lines.find((each) => each.includes(call)) ?? lines[0] ?? "";
    return abbreviate(line.trim(), 80);
  });
}
