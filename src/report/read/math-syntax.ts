import type { StateBlock } from "markdown-it";
import { inlineRule, mistake } from "./rules.ts";
import { inlineValue } from "./values.ts";

const formula = String.raw`(?:[^$\x60\\]|\\.|${inlineValue})+`;
// No space may follow the opening dollar or precede the closing one, so "$5 to $9" is text. So are
// the signs in `($) or ($)` and `"$"`.
const tightFormula = String.raw`(?![\s)\]},;:?"'”’»]|\.\D|\*\*|</)${formula}(?<![\s(\["“‘«])`;
const inlineMath = new RegExp(
  String.raw`(?<!\$)(?:\$(${tightFormula})\$|\$\$(?![)\]"'”’])(${formula})\$\$)(?![$\x60])`,
  "suy",
);
const letter = /[\p{sc=Latin}\p{N}]/u;

export const readInlineMath = inlineRule(
  inlineMath,
  ([written, single, double = ""], { src, pos }) => {
    const [tex, end] = [single ?? double, pos + written.length];
    return isPartOfWord(src[pos - 1] ?? "", tex, src.slice(end, end + 3))
      ? undefined
      : ["math", tex];
  },
);

/** "$HOME/$USER" is text, but "5$\times$" and "the $n$th" hold a formula. */
function isPartOfWord(before: string, tex: string, after: string): boolean {
  if (/^\\[a-z]|\\[a-z]+$/i.test(tex)) return false;
  const isSuffix = /[\w)}]$/.test(tex) && /^(th|st|nd|rd|s)\b/.test(after);
  return letter.test(before) || (letter.test(after.charAt(0)) && !isSuffix);
}

/** TeX with no dollars around it. Markdown would show it as text, and drop some backslashes. */
export const markBareEnvironment = inlineRule(/\\begin\{(equation|align|gather|multline)/y, () => [
  mistake,
  "This formula needs $$ around it. To show it as text, put it in backticks.",
]);

export function readBlockMath(
  state: StateBlock,
  start: number,
  end: number,
  silent: boolean,
): boolean {
  const lineAt = (line: number): string =>
    state.src
      .slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line])
      .trim();
  if (!/^\$\$(?!\$)/.test(lineAt(start))) return false;
  function push(type: string, content: string, lastLine: number): true {
    if (silent) return true;
    const token = state.push(type, "math", 0);
    token.content = content;
    token.map = [start, lastLine + 1];
    state.line = lastLine + 1;
    return true;
  }
  let content = "";
  for (let line = start; line < end && !state.isEmpty(line); line++) {
    const text = line === start ? lineAt(line).slice(2) : lineAt(line);
    const close = text.indexOf("$$");
    if (close < 0) {
      content += `${text}\n`;
      continue;
    }
    if (close === text.length - 2) return push("math", content + text.slice(0, close), line);
    // A paragraph may start with an inline formula.
    if (lineAt(start) !== "$$") return false;
    return push(mistake, "Nothing may follow the $$ that closes this formula on its line.", line);
  }
  const advice = "End it with $$ before any blank line. For a dollar sign, write \\$.";
  return push(mistake, `This formula is never closed. ${advice}`, start);
}
