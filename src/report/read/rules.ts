// What our markdown-it rules share.
import type { StateCore, StateInline, Token } from "markdown-it";
import { fail, type Place } from "../base/problem.ts";

/** A markdown-it rule does not know its line, so it reports an error as a token of this type. */
export const mistake: string = "mistake";

export function newToken(state: StateCore, type: string, fields: Partial<Token> = {}): Token {
  const nesting = type.endsWith("_open") ? 1 : type.endsWith("_close") ? -1 : 0;
  return Object.assign(
    new state.Token(type, "", nesting),
    { children: type === "inline" ? [] : null },
    fields,
  );
}

/** Reports a mistake in the block at this row, which counts from 0. */
export function addMistake(state: StateCore, row: number, content: string): void {
  state.tokens.push(newToken(state, mistake, { content, map: [row, row + 1] }));
}

type InlineRule = (state: StateInline, silent: boolean) => boolean;
type Found = [type: string, content: string];

/** A rule that makes one token of what a sticky pattern matches, unless `read` declines. */
export function inlineRule(
  pattern: RegExp,
  read: (match: RegExpExecArray, state: StateInline) => Found | undefined,
): InlineRule {
  return (state, silent) => {
    pattern.lastIndex = state.pos;
    const match = pattern.exec(state.src);
    const found = match && pattern.lastIndex <= state.posMax && read(match, state);
    if (!found) return false;
    if (!silent) state.push(found[0], "", 0).content = found[1];
    state.pos += match[0].length;
    return true;
  };
}

export function refuseMistakes(places: Map<Token, Place>): void {
  for (const [token, at] of places) {
    // An image's description has no places of its own.
    const parts = token.type === "image" ? (token.children ?? []) : [token];
    const found = parts.find(({ type }) => type === mistake);
    if (found) fail(at, found.content);
  }
}
