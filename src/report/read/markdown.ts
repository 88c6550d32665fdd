import createMarkdownIt, { type MarkdownIt } from "markdown-it";
import footnotes from "markdown-it-footnote";
import alerts from "markdown-it-github-alerts";
import { alertTitles } from "./alert-titles.ts";
import { refuseDroppedText } from "./dropped-text.ts";
import { checkFootnoteLabels } from "./footnote-labels.ts";
import { statedHeadingIds } from "./headings.ts";
import { imageFigures } from "./image-figures.ts";
import { mathSyntax } from "./math-syntax.ts";
import { recordInlineOffsets } from "./places.ts";
import { markdownInRawBlocks } from "./raw-blocks.ts";
import { rawHeadings } from "./raw-headings.ts";
import { referenceSyntax } from "./reference-syntax.ts";

/** The dialect of the chapters. */
export function createMarkdown(): MarkdownIt {
  return createMarkdownIt({ html: true })
    .use(footnotes)
    .use(checkFootnoteLabels)
    .use(alerts, { icons: {} })
    .use(alertTitles)
    .use(mathSyntax)
    .use(referenceSyntax)
    .use(markdownInRawBlocks)
    .use(rawHeadings)
    .use(statedHeadingIds)
    .use(imageFigures)
    .use(refuseDroppedText)
    .use(recordInlineOffsets);
}
