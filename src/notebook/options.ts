import { checkOptionNames } from "../common/check-input.ts";
import { mathIn } from "./math.ts";
import type { Placed, Placement } from "./outputs.ts";

export function requireText(what: string, value: unknown): void {
  if (typeof value !== "string" || value.trim() === "") {
    throw new Error(`${what} must be a string that is not empty.`);
  }
}

/** Checks a call's options, and returns those that every table and figure has. */
export function placementOf(options: Placement, otherNames: readonly string[]): Placed {
  checkOptionNames(options, ["label", "caption", "fold", ...otherNames]);
  const { label, caption, fold } = options;
  if (label !== undefined && !/^\p{L}[\p{L}\p{N}_-]*$/u.test(label)) {
    throw new Error(
      `The label ${JSON.stringify(label)} must be letters, digits and hyphens, such as "fig-effects".`,
    );
  }
  if (fold !== undefined) requireText('"fold"', fold);
  return { label, caption: caption ? String(caption) : undefined, fold, math: mathIn({ caption }) };
}
