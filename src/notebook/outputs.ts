import type { MathText } from "./math.ts";
import type { Json } from "./values/encode.ts";

export const tones = ["blue", "sky", "green", "orange", "vermillion", "purple", "yellow"] as const;
export type Tone = (typeof tones)[number];

/** How a table or a figure sits in the page. */
export interface Placement {
  /** Its id. Prose links to `tbl-name` with `@tbl-name`, and to `fig-name` with `@fig-name`. */
  label?: string;
  /** State the finding. A string is plain text, and `math` marks one with formulas. */
  caption?: string | MathText;
  /** Puts it in a closed disclosure with this summary. */
  fold?: string;
}

/** A placement as plain data. */
export interface Placed extends Placement {
  caption?: string;
  /** Text and TeX in turn, for "caption" and for the number of each column that has a formula. */
  math?: Record<string, readonly string[]>;
}

export type Link = { text: string; href: string };

export type RichCell = {
  text: string | number;
  tone?: Tone;
  /** `#id` in the report, or an `https:` address. */
  href?: string;
  code?: boolean;
  /** The tooltip, which screen readers announce too. */
  title?: string;
};

export type TableCell = string | number | boolean | null | RichCell;

/** The default export of a widget's module. `id` is the label of its figure. */
export type WidgetMount<Props = unknown> = (
  element: HTMLElement,
  props: Props,
  context: { id: string },
) => void;

export interface ClaimOutput {
  kind: "claim";
  statement: string;
  observed: Json;
  /** Present only if the expected value holds `near`, `atMost` or `atLeast`. */
  expected?: Json;
  /** How the two values differ, if the claim is false. Such a report is never published. */
  failure?: string;
}

export interface TableOutput extends Placed {
  kind: "table";
  columns: string[];
  rows: TableCell[][];
  rowHeaders?: boolean;
  /** For each column, the format of its numbers. */
  formats?: (string | null)[];
}

export interface ChartOutput extends Placed {
  kind: "chart";
  spec: { [key: string]: Json };
}

export interface FigureOutput extends Placed {
  kind: "figure";
  svg: string;
  steps?: readonly string[];
  links?: readonly Link[];
  widget?: { module: string; props: Json };
}

interface ListingOutput extends Omit<Placed, "label"> {
  kind: "listing";
  text: string;
  language: string;
}

/** Everything that running a chapter can add to the page, as plain data. */
export type Output =
  | ClaimOutput
  | { kind: "value" | "output" | "thrown"; text: string }
  | ListingOutput
  | TableOutput
  | ChartOutput
  | FigureOutput;
