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
