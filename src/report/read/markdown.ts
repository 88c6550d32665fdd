// The dialect of the chapters: markdown-it, its footnotes, and our own rules.
import createMarkdownIt, { type MarkdownIt } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { readAlerts } from "./alerts.ts";
import { markBrokenComment, markDeclaration, markDroppedText } from "./dropped-text.ts";
import { afterNotes, beforeNotes, markUndefinedNote } from "./footnotes.ts";
import { readHeadingIds } from "./headings.ts";
import { describeFigures, markStrayLabel, readImageFigures } from "./image-figures.ts";
import { markBareEnvironment, readBlockMath, readInlineMath } from "./math-syntax.ts";
import { recordInlineOffsets } from "./places.ts";
import { readRawBlocks, readVerbatim } from "./raw-blocks.ts";
import { readBareReference, readReference } from "./reference-syntax.ts";

export const markdown: MarkdownIt = createMarkdownIt({ html: true })
  .use(footnotes)
  .use(recordInlineOffsets);

const { block, core, inline } = markdown;
block.ruler.before("fence", "math", readBlockMath, { alt: ["paragraph", "list"] });
core.ruler.after("block", "dropped-text", markDroppedText);
const ofBlocks = [readAlerts, readRawBlocks, readHeadingIds, readImageFigures];
for (const rule of ofBlocks) core.ruler.before("inline", rule.name, rule);
core.ruler.after("inline", "describe-figures", describeFigures);
core.ruler.before("footnote_tail", "before-notes", beforeNotes);
core.ruler.after("footnote_tail", "after-notes", afterNotes);

// These take text before markdown-it's own rules can.
const early = [
  readBareReference,
  markBareEnvironment,
  readInlineMath,
  readVerbatim,
  markDeclaration,
];
for (const rule of early) inline.ruler.before("escape", "early", rule);
// These see only what the others have left.
const late = [markUndefinedNote, markBrokenComment, readReference, markStrayLabel];
for (const rule of late) inline.ruler.push("late", rule);
