import { join } from "node:path";
import type { Token } from "markdown-it";
import { dependencyDir } from "../../../common/package-info.ts";
import { sourceDir } from "../../../common/sources.js";
import type { Placed } from "../../../notebook/outputs.ts";
import { readText } from "../../../notebook/read-file.ts";
import { blame, type Place } from "../../base/problem.ts";
import type { Slot, Snippet } from "../../read/chapter.ts";
import { typesetter } from "../../read/typeset.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml, scrollingRegion, tag } from "../draft/html.ts";

/** A chapter's formulas with their slots filled. `values` has the HTML of its inline values. */
export async function renderFormulas(
  values: Map<Snippet, string>,
  draft: Draft,
): Promise<Map<Token, string>> {
  const { formulas, places } = draft.chapter;
  const rendered = new Map<Token, string>();
  if (formulas.size === 0) return rendered;
  await addMathAssets(draft);
  for (const [token, formula] of formulas) {
    const at = places.get(token) as Place;
    const math = formula
      .map((part) => (typeof part === "string" ? part : renderSlot(part, values, at, draft)))
      .join("");
    rendered.set(
      token,
      token.block && math ? `${scrollingRegion("Formula")}${math}</div>\n` : math,
    );
  }
  return rendered;
}

/** The HTML of an output's caption and headings that have formulas, under the names of `Placed.math`. */
export async function renderMathTexts(
  { math }: Placed,
  at: () => Place,
  draft: Draft,
): Promise<Record<string, string>> {
  if (!math) return {};
  await addMathAssets(draft);
  const typeset = await typesetter(draft.chapter.definitions);
  const html = (part: string, index: number): string =>
    index % 2 === 0 ? escapeHtml(part) : blame(at, () => typeset(part, false));
  return Object.fromEntries(
    Object.entries(math).map(([name, parts]) => [name, parts.map(html).join("")]),
  );
}

function renderSlot(slot: Slot, values: Map<Snippet, string>, at: Place, draft: Draft): string {
  switch (slot.kind) {
    case "value": {
      const html = (values.get(slot.snippet) ?? "").replace(/>-(?=\d)/, ">−");
      // Without parentheses, the square of −3 would read as −9.
      return slot.isBase && />(−|[\d.]+e)/.test(html) ? `(${html})` : html;
    }
    case "label":
      return tag("span", { id: slot.id });
    case "number": {
      const number = draft.hole(({ numbers }) => numbers.of(slot.equation));
      return tag("span", { class: "equation-number" }, `(${number})`);
    }
    default: {
      const number = draft.hole(({ numbers }) =>
        numbers.labelled(slot.id, at).replace("Equation ", ""),
      );
      return tag("a", { href: `#${slot.id}` }, slot.kind === "eqref" ? `(${number})` : number);
    }
  }
}

/** Without Temml's style sheet, Chromium draws no overline, cancels nothing and aligns no column. */
async function addMathAssets(draft: Draft): Promise<void> {
  if (draft.assets.has("(math)")) return;
  const dir = dependencyDir("temml");
  const ours = join(sourceDir, "report/render/styles/math.css");
  const contents = [join(dir, "dist/Temml-Local.css"), ours]
    .map((path) => `import ${JSON.stringify(path)};`)
    .join("");
  const { style } = await draft.bundle(contents);
  const licence = readText(join(dir, "LICENSE"), "Temml's licence");
  draft.assets.set("(math)", { script: "", style: `/* Temml\n${licence}*/${style}` });
}
