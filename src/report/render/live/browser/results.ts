import purify from "dompurify";
import { count } from "../../../../common/wording.ts";
import type { FigureOutput, Output } from "../../../../notebook/outputs.ts";
import { escapeHtml, folded, tag } from "../../draft/html.ts";
import { renderClaim } from "../../outputs/claims.ts";
import { renderTable } from "../../outputs/tables.ts";
import { renderPrinted, renderSteps } from "../../outputs/text.ts";
import type { Result } from "./run-in-worker.ts";

/** Text and drawings only. A reader may have pasted this code from anywhere. */
const allowed = {
  FORBID_TAGS: ["a", "area", "style", "form", "input", "button", "select", "textarea", "dialog"],
  ALLOW_DATA_ATTR: false,
  ADD_ATTR: ["data-pad", "paint-order"],
};

/** Puts a run's outputs into `element`, and sums them up in a sentence or two. */
export function showOutcome(
  { outputs, error }: Result,
  element: HTMLElement,
  builtClaims: number,
): string {
  const text = error && `${error.line ? `Line ${error.line}: ` : ""}${error.message}`;
  const all: Output[] = text === undefined ? outputs : [...outputs, { kind: "thrown", text }];
  element.innerHTML = purify.sanitize(all.map(renderOutput).join(""), allowed);
  const own = "These are your own results, from databases in memory.";
  if (all.some(({ kind }) => kind === "thrown")) return `${own} The run failed.`;
  const claims = outputs.filter((output) => output.kind === "claim");
  const wrong = claims.filter(({ failure }) => failure).length;
  if (wrong > 0) return `${own} ${count(wrong, "claim")} ${wrong > 1 ? "are" : "is"} false.`;
  if (claims.length < builtClaims) {
    return `${own} This run made ${count(claims.length, "claim")}, and the build made ${builtClaims}.`;
  }
  return claims.length > 0 ? `${own} Every claim holds.` : own;
}

function renderOutput(output: Output): string {
  switch (output.kind) {
    case "claim":
      return renderClaim(output);
    case "table":
      return figure("table", renderTable(output), output);
    case "figure":
      return figure("diagram", tag("div", { class: "drawing" }, output.svg), output);
    case "listing":
      return figure("listing", renderPrinted(output), output);
    // The chart of the build stays in its place.
    case "chart":
      return "";
    default:
      return renderPrinted(output);
  }
}

function figure(
  kind: string,
  html: string,
  output: Pick<FigureOutput, "caption" | "fold" | "steps">,
): string {
  const caption = output.caption && tag("figcaption", {}, escapeHtml(output.caption));
  return folded(
    output.fold,
    "fold",
    tag("figure", { class: kind }, html, caption) + renderSteps(output),
  );
}
