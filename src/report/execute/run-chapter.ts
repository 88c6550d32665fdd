import { falseClaim } from "../../notebook/claim.ts";
import type { Output } from "../../notebook/outputs.ts";
import { ChapterError, displayPath, type Place, type Problem } from "../base/problem.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import { withMarks } from "../compile/mark-claims.ts";
import { type StackOrigin, traceStack } from "../compile/stack.ts";
import { placeIn, type Snippet } from "../read/chapter.ts";
import { itemKeys } from "../results/results.ts";
import type { Recording } from "./record-chapter.ts";

/** One thing that a snippet added to the page. */
export interface Item {
  /** Its name in the results. */
  key: string;
  snippet: Snippet;
  output: Output;
  /** The call that made it. */
  at(): Place;
}

export interface ChapterRun {
  items: Item[];
  /** Names the false claims, if there are any. The chapter has run to its end in spite of them. */
  falseClaims?: ChapterError;
}

const neverMade =
  "This claim is shown but was never made: the chapter ended without getting to it.\n" +
  '  Is an await missing, a loop empty or an event misspelt? If the claim need not run, put it under an "if".';

/** Turns a recording into the chapter's items, or throws the failure that it recorded. */
export function chapterRun(module: ChapterModule, recording: Recording): ChapterRun {
  const { chapter } = module;
  const { bundle, marked, events } = recording;
  const trace = (stack = ""): StackOrigin => traceStack(stack, bundle, withMarks(module, marked));
  const refuted: Problem[] = [];
  let lastCase: string | undefined;
  function fail(at: Place, message: string): never {
    throw new ChapterError([...refuted, { at, message }], lastCase);
  }

  const keyOf = itemKeys();
  const items: Item[] = [];
  const firstCell = chapter.snippets.find(({ kind }) => kind === "cell");
  let snippet: Snippet | undefined;
  const snippetPlace = (): Place => snippet?.at ?? placeIn(chapter, { line: 1, column: 1 });
  for (const event of events) {
    if (event.type === "snippet") snippet = chapter.snippets[event.index];
    // The case before the first problem is the likeliest to explain it.
    else if (event.type === "case" && refuted.length === 0) lastCase = event.path;
    else if (event.type === "output") {
      // Output of an imported file comes before any snippet. It is shown under the first cell.
      const owner = (snippet ?? firstCell ?? chapter.snippets[0]) as Snippet;
      const { output, stack } = event;
      if (owner.kind === "value" && output.kind !== "value") {
        fail(owner.at, "An inline value cannot print or show anything else. Use a cell.");
      }
      const at = (): Place => trace(stack).at ?? owner.at;
      items.push({ key: keyOf(output, owner), snippet: owner, output, at });
      if (output.kind === "claim" && output.failure) {
        refuted.push({ at: at(), message: falseClaim(output.statement, output.failure) });
      }
    } else if (event.type === "failed") {
      const { at, helper } = trace(event.stack);
      // Imports load before the first snippet, so no line of the chapter is running yet.
      if (helper && !at && !snippet) fail(helper, event.message);
      const inner =
        helper && `\n  (in ${displayPath(helper.path)}:${helper.line}:${helper.column})`;
      fail(at ?? snippetPlace(), event.message + (inner ?? ""));
    }
  }
  if (!events.some(({ type }) => type === "finished")) {
    fail(snippetPlace(), recording.ending(snippet ? `this ${snippet.kind}` : "its imports"));
  }
  const reached = events.flatMap((event) => (event.type === "reached" ? event.mark : []));
  const unmade = marked.unmadeClaim(new Set(reached));
  if (unmade) fail(module.locate(unmade), neverMade);
  return {
    items,
    falseClaims: refuted.length > 0 ? new ChapterError(refuted, lastCase) : undefined,
  };
}
