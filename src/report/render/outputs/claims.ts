import type { ClaimOutput } from "../../../notebook/outputs.ts";
import { formatValue } from "../../../notebook/values/format.ts";
import { escapeHtml, folded, tag } from "../draft/html.ts";
import { briefly } from "./table-numbers.ts";

const maxInlineValueLength = 120;

/** A claim in a reader's own run has no `names`. */
export function renderClaim(
  output: ClaimOutput,
  names?: { key: string; id: string; idByPlace: string },
): string {
  const { statement, failure } = output;
  const { key, id, idByPlace } = names ?? {};
  const label = failure ? "False:" : "Checked:";
  const evidence = failure ? tag("pre", {}, escapeHtml(failure)) : renderEvidence(output);
  return tag(
    "div",
    { class: failure ? "claim false" : "claim", id, "data-item": key },
    tag("span", { class: "tick", id: idByPlace, role: "img", "aria-label": label }),
    tag("div", {}, tag("p", {}, escapeHtml(statement)), evidence),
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
  return folded("observed value", "evidence", value + against);
}
