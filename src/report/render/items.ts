import { messageOf } from "../../common/message-of.ts";
import type {
  ChartOutput,
  ClaimOutput,
  FigureOutput,
  TableOutput,
} from "../../notebook/outputs.ts";
import { formatValue } from "../../notebook/values/format.ts";
import type { Item } from "../execute/run-chapter.ts";
import { fail } from "../problem.ts";
import { charts } from "./chart/chart-thread.ts";
import { codeBlock } from "./code.ts";
import type { Draft } from "./draft.ts";
import { decoration, escapeHtml, folded, tag } from "./html.ts";
import { stableId } from "./stable-id.ts";
import { embedSvg } from "./svg.ts";
import { briefly } from "./table-numbers.ts";
import { renderTable } from "./tables.ts";
import { placeWidget } from "./widgets.ts";

const maxInlineValueLength = 120;

/** One result as HTML. `verify` names a wrongly shown result by its `data-item` attribute. */
export async function renderItem(item: Item, index: number, draft: Draft): Promise<string> {
  const { output } = item;
  const marked = { "data-item": item.key };
  const linkable = { ...marked, id: stableId(draft.chapter, output.kind, item.key) };
  switch (output.kind) {
    case "value":
      return tag("span", { class: "value", ...marked }, escapeHtml(output.text));
    case "output":
    case "thrown":
      return tag(
        "pre",
        { class: output.kind, tabindex: 0, ...marked },
        tag("samp", {}, escapeHtml(output.text)),
      );
    case "claim":
      return renderClaim(item.key, output, draft);
    case "listing": {
      const caption = output.caption && tag("figcaption", {}, escapeHtml(output.caption));
      const code = await codeBlock(output.text, output.language.toLowerCase(), draft);
      return tag(
        "div",
        linkable,
        folded(output.fold, "fold", tag("figure", { class: "listing" }, code, caption)),
      );
    }
    default: {
      const figure = await renderFigure(item, output, `${draft.chapter.id}.${index}.`, draft);
      return tag("div", linkable, folded(output.fold, "fold", figure));
    }
  }
}

function renderClaim(key: string, output: ClaimOutput, draft: Draft): string {
  const { statement } = output;
  const id = stableId(draft.chapter, "claim", key);
  // Links to reports of release 0.1.0 name a claim by its position in the chapter.
  const idByPlace = `${draft.chapter.id}.claim-${draft.claims.length + 1}`;
  draft.claims.push({ id, key, statement });
  return tag(
    "div",
    { class: "claim", id, "data-item": key },
    tag("span", { class: "tick", id: idByPlace, role: "img", "aria-label": "Checked:" }),
    tag("div", {}, tag("p", {}, escapeHtml(statement)), renderEvidence(output)),
  );
}

/** A measurement is shown beside its bound. Any other value only repeats the sentence, so it is folded. */
function renderEvidence({ observed, expected }: ClaimOutput): string {
  const exact = formatValue(observed);
  // Only a measurement is rounded. Any other value had to be equal in every digit.
  const shown = expected === undefined ? exact : formatValue(observed, briefly);
  const value = tag("code", { title: shown === exact ? undefined : exact }, escapeHtml(shown));
  const bound = expected === undefined ? "" : formatValue(expected, briefly);
  const against = bound && `, expected ${tag("code", {}, escapeHtml(bound))}`;
  if (bound && shown.length + bound.length <= maxInlineValueLength) {
    return tag("div", { class: "evidence" }, "observed ", value, against);
  }
  const summary = tag("summary", { "data-decor": true }, "observed value");
  return tag("details", { class: "evidence" }, summary, value, against);
}

async function renderFigure(
  item: Item,
  output: TableOutput | ChartOutput | FigureOutput,
  idPrefix: string,
  draft: Draft,
): Promise<string> {
  const { at } = item;
  if (output.label) draft.declareId(output.label, at);
  const caption = renderCaption(item, output, draft);
  if (output.kind === "table") {
    const table = renderTable(output, draft, at);
    return tag("figure", { class: "table", id: output.label }, table, caption);
  }
  const naming = { idPrefix, at, name: output.caption ?? output.fold ?? "Figure" };
  if (output.kind === "chart") {
    const svg = embedSvg(await drawChart(item, output, draft), naming, draft);
    return tag("figure", { class: "chart", id: output.label }, svg, caption);
  }
  const svg = embedSvg(output.svg, naming, draft);
  const body = output.widget ? await placeWidget(output.widget, svg, at, draft) : svg;
  const attributes = { class: output.widget ? "widget" : "diagram", id: output.label };
  return tag("figure", attributes, body, caption) + renderSteps(output.steps ?? []);
}

/** `watch` renders the same outputs again after an edit to the prose around them. */
const drawings = new WeakMap<object, ReturnType<typeof charts.run>>();

async function drawChart({ at }: Item, { spec }: ChartOutput, draft: Draft): Promise<string> {
  draft.renderers.add("vega").add("vega-lite");
  const drawing = drawings.get(spec) ?? charts.run(spec, draft.maxSeconds);
  drawings.set(spec, drawing);
  return drawing.catch((error) => fail(at(), `In this chart: ${messageOf(error)}`));
}

function renderCaption(
  { key, at }: Item,
  output: TableOutput | ChartOutput | FigureOutput,
  draft: Draft,
): string {
  const { label, caption = "" } = output;
  const links = output.kind === "figure" ? (output.links ?? []) : [];
  if (!label && !caption && links.length === 0) return "";
  const number = draft.hole((all) => all.numberOf(draft.chapter, key));
  return tag(
    "figcaption",
    {},
    label || caption ? decoration("number", `${number}. `) : "",
    escapeHtml(caption),
    ...links.map(({ text, href }) => ` <a${draft.href(href, at)}>${escapeHtml(text)}</a>`),
  );
}

function renderSteps(steps: readonly string[]): string {
  if (steps.length === 0) return "";
  const list = tag("ol", {}, steps.map((step) => tag("li", {}, escapeHtml(step))).join(""));
  return tag(
    "details",
    { class: "steps" },
    tag("summary", { "data-decor": true }, "The same in words"),
    list,
  );
}
