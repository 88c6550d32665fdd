import { violationNames } from "../language/properties.ts";

export interface Grade {
  readonly word: "lost" | "right" | "duplicate";
  /** An Okabe–Ito colour, by the name of the page's CSS variable. */
  readonly tone: "blue" | "green" | "vermillion";
}

/** The one word and colour that each value of N has throughout the report. */
export function gradeOf(effects: number): Grade {
  if (effects === 0) return { word: "lost", tone: "blue" };
  if (effects === 1) return { word: "right", tone: "green" };
  return { word: "duplicate", tone: "vermillion" };
}

/** Lost and duplicate keep their colours. Every other violation shares one. */
export function toneOf(violation: string): Grade["tone"] | "orange" {
  return [gradeOf(0), gradeOf(2)].find(({ word }) => word === violation)?.tone ?? "orange";
}

/**
 * A default violation is named after what went wrong. A protocol's own property is named after what
 * should be true, so its name alone would say the opposite of what happened.
 */
export function describeViolation(name: string): string {
  return violationNames.some((each) => each === name) ? name : `not true: “${name}”`;
}
