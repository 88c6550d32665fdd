import createMarkdownIt, { type MarkdownIt, type Token } from "markdown-it";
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
    .use(footnotesInLinearTime)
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

class GrowingList extends Array<Token> {
  override concat(more: Token[]): this {
    for (const token of more) this.push(token);
    return this;
  }
}

/** The plugin appends each note with `concat`, which would copy all of the chapter's tokens each time. */
function footnotesInLinearTime(markdown: MarkdownIt): void {
  const { ruler } = markdown.use(footnotes).core;
  ruler.before("footnote_tail", "growing", (state) => {
    state.tokens = GrowingList.from(state.tokens);
  });
  ruler.after("footnote_tail", "plain", (state) => {
    state.tokens = Array.from(state.tokens);
  });
}
