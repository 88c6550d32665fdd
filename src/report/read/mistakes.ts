import type { StateCore, Token } from "markdown-it";
import { fail, type Place } from "../base/problem.ts";

/** A markdown-it rule does not know its line, so it reports an error as a token of this type. */
export const mistake: string = "mistake";

/** A mistake in the block at this row, which counts from 0. */
export function mistakeAt(state: StateCore, row: number, content: string): Token {
  return Object.assign(new state.Token(mistake, "", 0), { content, map: [row, row + 1] });
}

export function refuseMistakes(places: Map<Token, Place>): void {
  for (const [token, at] of places) {
    // An image's description has no places of its own.
    const parts = token.type === "image" ? (token.children ?? []) : [token];
    const found = parts.find(({ type }) => type === mistake);
    if (found) fail(at, found.content);
  }
}
