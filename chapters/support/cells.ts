// Table cells that look alike in every chapter.
import type { RichCell } from "lost-reply/notebook";
import { gradeOf } from "lost-reply/simulator";

export function effectsCell(effects: number): RichCell {
  const { word, tone } = gradeOf(effects);
  return { text: word === "right" ? effects : `${effects} (${word})`, tone };
}

export function code(text: unknown): RichCell {
  return { text: String(text), code: true };
}
