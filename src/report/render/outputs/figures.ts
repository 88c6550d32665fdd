import { join } from "node:path";
import { cached } from "../../../common/cached.ts";
import { messageOf } from "../../../common/errors.ts";
import { compiledDir } from "../../../common/sources.js";
import type { ChartOutput, Output, Placed } from "../../../notebook/outputs.ts";
import { blame, fail } from "../../base/problem.ts";
import { toolLimitSeconds } from "../../base/tasks.ts";
import { Thread } from "../../base/thread.ts";
import type { Item } from "../../execute/run-chapter.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml, tag } from "../draft/html.ts";
import { embedSvg } from "../markup/svg.ts";
import { codeBlock } from "./code.ts";
import { renderMathTexts } from "./math.ts";
import { renderTable } from "./tables.ts";
import { renderSteps } from "./text.ts";
import { placeWidget } from "./widgets.ts";

type Captioned = Extract<Output, { kind: "table" | "listing" | "chart" | "figure" }>;

/** A table, listing, chart, drawing or widget, with its caption. */
export async function renderFigure(
  item: Item,
  output: Captioned,
  idPrefix: string,
  draft: Draft,
): Promise<string> {
  const { at } = item;
  if (output.kind !== "listing" && output.label) draft.declareId(output.label, at);
  const math = await renderMathTexts(output, at, draft);
  const caption = renderCaption(item, output, math.caption, draft);
  if (output.kind === "table") {
    const table = blame(at, () => renderTable(output, math, (href) => draft.href(href, at)));
    return tag("figure", { class: "table", id: output.label }, table, caption);
  }
  if (output.kind === "listing") {
    const code = blame(at, () => codeBlock(output.text, output.language.toLowerCase()));
    return tag("figure", { class: "listing" }, code, caption);
  }
  const naming = { idPrefix, at, name: output.caption ?? output.fold ?? "Figure" };
  if (output.kind === "chart") {
    const svg = embedSvg(await drawChart(item, output, draft), naming, draft);
    return tag("figure", { class: "chart", id: output.label }, svg, caption);
  }
  const svg = embedSvg(output.svg, naming, draft);
  const body = output.widget ? await placeWidget(output.widget, svg, at, draft) : svg;
  const attributes = { class: output.widget ? "widget" : "diagram", id: output.label };
  return tag("figure", attributes, body, caption) + renderSteps(output);
}

/** Vega loads and works in a thread of its own, while this one bundles and runs chapters. */
export const charts: Thread = new Thread(join(compiledDir, "chart-worker.js"));

/** `watch` renders the same outputs again after an edit to the prose around them. */
const drawings = new WeakMap<object, Promise<string>>();

async function drawChart({ at }: Item, { spec }: ChartOutput, draft: Draft): Promise<string> {
  const drawing = cached(drawings, spec, () =>
    charts.ask(spec, toolLimitSeconds(draft.shared.timeoutSeconds)),
  );
  return drawing.catch((error) => fail(at(), `In this chart: ${messageOf(error)}`));
}

function renderCaption(
  { snippet, at }: Item,
  output: Captioned,
  mathHtml: string | undefined,
  draft: Draft,
): string {
  const { label, caption = "" }: Placed = output;
  const links = output.kind === "figure" ? (output.links ?? []) : [];
  if (!label && !caption && links.length === 0) return "";
  const noun = output.kind === "table" ? "Table" : "Figure";
  const isNumbered = output.kind !== "listing" && (label || caption);
  return tag(
    "figcaption",
    {},
    isNumbered ? draft.number({ noun, label, line: snippet.at.line }) : "",
    mathHtml ?? escapeHtml(caption),
    ...links.map(({ text, href }) => ` <a${draft.href(href, at)}>${escapeHtml(text)}</a>`),
  );
}
