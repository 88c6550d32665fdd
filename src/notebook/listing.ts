import { checkOptionNames } from "../common/check-input.ts";
import { placementOf, requireText } from "./options.ts";
import type { Placement } from "./outputs.ts";
import { session } from "./session.ts";

export interface ListingOptions extends Omit<Placement, "label"> {
  /** Such as "sql", "http", "json", "sh", "ts" or "text". */
  language: string;
}

/** Shows computed text as highlighted code. */
export function listing(text: string, options: ListingOptions): void {
  checkOptionNames(options, ["language", "caption", "fold"]);
  requireText('"language"', options.language);
  if (typeof text !== "string") throw new Error("listing() takes a string.");
  const { caption, fold, math } = placementOf(options, ["language"]);
  session().emit({ kind: "listing", caption, fold, math, language: options.language, text });
}
