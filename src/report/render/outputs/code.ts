import { resolve } from "node:path";
import type { Token } from "markdown-it";
import { readText } from "../../../notebook/read-file.ts";
import { extractRegion, parseRegionTarget } from "../../../notebook/regions.ts";
import { blame, type Place } from "../../base/problem.ts";
import type { Fence } from "../../read/fence-info.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml, folded, tag } from "../draft/html.ts";
import { highlight } from "./highlight.ts";

/** About as many characters of code as fit in the text column. */
const columnsInText = 74;

export function codeBlock(code: string, language: string): string {
  const isWide = code.split("\n").some((line) => line.length > columnsInText);
  return tag(
    "pre",
    { tabindex: 0, "data-wide": isWide },
    tag("code", {}, highlight(code, language)),
  );
}

/** The source of a fence, with a label if it is not simply a cell. */
export function renderFence(token: Token, fence: Fence, at: Place, draft: Draft): string {
  const { include, throws, mode } = fence;
  const code =
    include === undefined
      ? token.content.replace(/\n$/, "")
      : blame(at, () => readIncluded(include, draft));
  let label: string | undefined;
  if (include !== undefined) label = parseRegionTarget(include).path.replace(/^(\.\.?\/)+/, "");
  else if (throws !== undefined) label = "expected to throw";
  else if (mode === "no-run") label = "not run";
  const html = tag(
    "div",
    { class: "code" },
    label && tag("div", { class: "code-label" }, escapeHtml(label)),
    blame(at, () => codeBlock(code, fence.language)),
  );
  return folded(fence.hide ? "code" : undefined, "source", html);
}

function readIncluded(include: string, draft: Draft): string {
  const target = parseRegionTarget(include);
  const path = resolve(draft.shared.chaptersDir, target.path);
  draft.track(path);
  return extractRegion(readText(path, target.path), target);
}
