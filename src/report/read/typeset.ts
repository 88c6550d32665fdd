import { messageOf } from "../../common/errors.ts";

/** TeX as MathML, or "" if it only defines macros. Throws where a reader would lose part of it. */
export type Typeset = (tex: string, displayMode: boolean) => string;

type Macros = Record<string, unknown>;

export const definition: RegExp =
  /\\((re)?newcommand|providecommand|DeclareMathOperator|[gex]?def|let)(?![a-z])/i;

/** Temml lacks this command of amsmath. */
const declareOperator: Macros = {
  "\\DeclareMathOperator": "\\@ifstar\\@declareWithLimits\\@declare",
  "\\@declare": "\\def#1{\\operatorname{#2}}",
  "\\@declareWithLimits": "\\def#1{\\operatorname*{#2}}",
};

/** A typesetter knows the macros of these earlier formulas, and of each that it typesets. */
export async function typesetter(definitions: readonly string[]): Promise<Typeset> {
  const { default: temml } = await import("temml");
  let kept: Macros = {};
  // Temml forgets a definition at the end of its formula. This macro runs just before that.
  const keep = ({ macros }: { macros: { current: Macros } }): string => {
    kept = Object.fromEntries(Object.entries(macros.current).filter(([name]) => !/@/.test(name)));
    return "";
  };
  function render(tex: string, displayMode: boolean): string {
    const macros: Macros = { ...declareOperator, ...kept, "\\@keep": keep };
    // A formula may repeat an earlier definition.
    for (const [, name = ""] of tex.matchAll(/\\newcommand\s*\{?\s*(\\[a-z]+)/gi))
      delete macros[name];
    try {
      const whole = definition.test(tex) ? `${tex}\n\\@keep` : tex;
      return temml.renderToString(whole, { displayMode, macros, throwOnError: true });
    } catch (error) {
      throw new Error(`${messageOf(error).trim()}\n${adviceOn(messageOf(error))}`);
    }
  }
  // A block may hold all that a line may.
  for (const written of definitions) render(withoutComments(written), true);
  return (written, displayMode) => {
    const tex = withoutComments(written);
    const markup = render(tex, displayMode);
    // What Temml leaves of a line break that has no effect.
    if (markup.includes("<mo></mo>") && /\\\\|\\newline/.test(tex)) {
      throw new Error(
        "\\\\ would not break the line here. Use \\begin{aligned} or \\begin{gathered}.",
      );
    }
    return definition.test(tex) && markup.replace(/<[^>]*>/g, "") === "" ? "" : markup;
  };
}

function withoutComments(written: string): string {
  const tex = written.replace(/(?<=^|\n)[ \t]*%.*\n/g, "");
  if (/(?<!\\)(\\\\)*%/.test(tex)) {
    throw new Error(
      "% would hide the rest of its line. Write \\%, or give a comment its own line.",
    );
  }
  if (tex.includes("<!--")) throw new Error("This comment would be published. Move it out.");
  return tex;
}

function adviceOn(message: string): string {
  return message.includes("Unsupported function name")
    ? "Define a macro with \\newcommand before you use it, in this chapter or an earlier one."
    : "For a dollar sign, write \\$.";
}
