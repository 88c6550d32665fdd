import type { Token } from "markdown-it";
import type { Place, Position } from "../base/problem.ts";
import type { Fence } from "./fence-info.ts";
import type { Standing } from "./standing.ts";

/** A cell or an inline value: the pieces of a chapter that run, in the order that they run. */
export interface Snippet {
  kind: "cell" | "value";
  token: Token;
  at: Place;
  code: string;
  /** Where each line of the code starts in the chapter. */
  lineStarts: Position[];
  throws?: string;
}

export interface Heading {
  /** The `heading_open` token, and the `inline` one that follows it. */
  open: Token;
  inline: Token;
  level: number;
  /** The name that GitHub would give it, which is what links in the chapters use. */
  slug: string;
  id: string;
}

/** A line of a formula that has a number or a `\tag`. */
export interface Equation {
  /** The ids made from its labels. */
  ids: string[];
  at: Place;
  /** As HTML, without its parentheses. */
  tag?: string;
}

/** A part of a formula that is known only after the run, or from the other chapters. */
export type Slot =
  | { kind: "value"; snippet: Snippet; isBase: boolean }
  | { kind: "number"; equation: Equation }
  | { kind: "label" | "eqref" | "ref"; id: string };

/** MathML, in pieces around its slots. */
export type Formula = (string | Slot)[];

export interface FrontMatter {
  title?: string;
  subtitle?: string;
  lang?: string;
  /** Several names are joined. */
  author?: string;
  /** As it was written: the build never reads a clock. */
  date?: string;
  /** The web address of the report's source. */
  source?: string;
  /** Whether the page offers its source as a download. */
  "publish-source"?: boolean;
  /** The title of the part that this chapter starts. */
  part?: string;
  /** Whether this chapter and all after it are appendices. */
  appendix?: boolean;
}

export interface ChapterFile {
  path: string;
  /** The file's name, which is its key in the results. */
  name: string;
  id: string;
  /** The first chapter holds the title of the report. */
  isFirst: boolean;
}

export interface Chapter extends ChapterFile {
  source: string;
  lines: string[];
  frontMatter?: FrontMatter;
  standing: Standing;
  tokens: Token[];
  /** Every token, inline ones too, with its place. */
  places: Map<Token, Place>;
  fences: Map<Token, Fence>;
  headings: Heading[];
  snippets: Snippet[];
  formulas: Map<Token, Formula>;
  equations: Equation[];
  /** The TeX of each formula that defines a macro, in this chapter and in all before it. */
  definitions: string[];
}

export function placeIn(chapter: Pick<Chapter, "path" | "lines">, at: Position): Place {
  const { line, column } = at;
  return { path: chapter.path, line, column, text: chapter.lines[line - 1] ?? "" };
}
