import type { Token } from "markdown-it";
import { cached } from "../../common/cached.ts";
import { messageOf } from "../../common/errors.ts";
import { startsWithExponent } from "../../notebook/math.ts";
import { fail, type Place } from "../base/problem.ts";
import type { Chapter, Equation, Formula, Slot, Snippet } from "./chapter.ts";
import { definition, type Typeset, typesetter } from "./typeset.ts";
import { inlineValue } from "./values.ts";

const valueOrLabel = new RegExp(
  String.raw`${inlineValue}|\\(label|eqref|ref)\s*\{([^{}]*)\}`,
  "gi",
);

// Temml would need a script in the page to number and link equations. Instead, we replace all that
// depends on the run or on other chapters with a private-use character, and fill that slot later.
const firstMark = 0xf0000;
const marks = /[\u{f0000}-\u{ffffd}]/gu;
/** Stands for a slot of an earlier chapter. */
const foreignMark = "\u{ffffd}";
const landmarks = /([\u{f0000}-\u{ffffd}]|<span class="tml-eqn"><\/span>|(?= class="tml-tag"))/u;

/** Typesets a chapter's formulas in order, so that a macro holds from its definition on. */
export async function readFormulas(
  places: Chapter["places"],
  snippets: Snippet[],
  inherited: readonly string[],
): Promise<Pick<Chapter, "formulas" | "equations" | "definitions">> {
  const definitions = [...inherited];
  const formulas = new Map<Token, Formula>();
  const equations: Equation[] = [];
  const slots: Slot[] = [];
  const values = new Map<Token, Snippet[]>();
  for (const snippet of snippets) cached(values, snippet.token, () => []).push(snippet);
  let typeset: Typeset | undefined;
  for (const [token, at] of places) {
    if (token.type !== "math") continue;
    typeset ??= await typesetter(inherited);
    const tex = withMarks(token.content, values.get(token) ?? [], slots);
    const needsNumber =
      /\\label\b/.test(token.content) &&
      !/\\tag\b|\\begin\s*\{(equation|align|alignat|gather|multline)\*?\}/.test(tex);
    try {
      const whole = needsNumber && token.block ? `\\begin{equation}${tex}\\end{equation}` : tex;
      formulas.set(token, readSlots(typeset(whole, token.block), slots, equations, at));
      if (definition.test(whole)) definitions.push(whole.replace(marks, foreignMark));
    } catch (error) {
      const message = messageOf(error).replace(/[\u{f0000}-\u{ffffd}\p{Cs}]/gu, "…");
      fail(at, `In this formula: ${message.trim()}`);
    }
  }
  const shown = new Set([...formulas.values()].flat());
  for (const slot of slots) {
    if (slot.kind === "value" && !shown.has(slot))
      fail(slot.snippet.at, "This value would not be shown in any formula.");
  }
  return { formulas, equations, definitions };
}

function withMarks(tex: string, values: Snippet[], slots: Slot[]): string {
  return tex.replace(valueOrLabel, (whole, command: string | undefined, name, at: number) => {
    const isBase = startsWithExponent(tex.slice(at + whole.length));
    if (!command) slots.push({ kind: "value", snippet: values.shift() as Snippet, isBase });
    else slots.push({ kind: command.toLowerCase() as "label" | "eqref" | "ref", id: idOf(name) });
    return `{\\text{${String.fromCodePoint(firstMark + slots.length - 1)}}}`;
  });
}

/** `one`, `eq:one` and `eq-one` are the same label. In a link, a colon starts a widget's state. */
function idOf(label: string): string {
  return `eq-${label
    .trim()
    .replace(/^eq[-:]/, "")
    .replace(/[\s:]/g, "-")}`;
}

/** A row's number stands at its end, so a label belongs to the next number or tag. */
function readSlots(markup: string, slots: Slot[], equations: Equation[], at: Place): Formula {
  if (markup.includes(foreignMark)) {
    throw new Error("A macro that holds a value or a reference works only in its own chapter.");
  }
  const formula: Formula = [];
  let ids: string[] = [];
  const pieces = markup.split(landmarks);
  for (const [index, piece] of pieces.entries()) {
    const slot = slots[(piece.codePointAt(0) ?? 0) - firstMark];
    if (slot?.kind === "label") ids.push(slot.id);
    if (index % 2 === 0 || slot) {
      formula.push(slot ?? piece);
      continue;
    }
    const tag = piece === "" ? tagAtStartOf(pieces[index + 1] ?? "") : undefined;
    const equation = { ids, at, tag };
    equations.push(equation);
    if (tag === undefined) formula.push({ kind: "number", equation });
    ids = [];
  }
  if (ids.length > 0) {
    throw new Error("A \\label needs a line with a number: a $$ block, with no * or \\nonumber.");
  }
  return formula;
}

function tagAtStartOf(markup: string): string {
  if (!markup.includes("</mtd>")) throw new Error("A \\tag cannot hold a value or a reference.");
  return markup
    .replace(/<\/mtd>.*/s, "")
    .replace(/(^|<)[^>]*>/g, "")
    .replace(/^\((.*)\)$/s, "$1");
}
