import { type Token, Tokenizer, TokenizerMode } from "parse5";
import { blame, fail, type Place } from "../../base/problem.ts";
import { refuseRemote } from "./images.ts";

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

/** These have no end tag. */
const voidElements = setOf("area br col hr img input wbr");

/** Their parent's end tag closes these too. */
const impliedEnd = setOf(
  "caption colgroup dd dt li optgroup option p rp rt tbody td tfoot th thead tr",
);

/** Inside these, XML's rules apply: any name is allowed, and `<empty/>` closes itself. */
const foreignRoots = setOf("math svg");

const fetching = setOf("audio base embed frame iframe link meta object source track video");

/** The HTML that may stand in a chapter. A browser would show nothing for another tag. */
const htmlElements = new Set([
  ...voidElements,
  ...impliedEnd,
  ...foreignRoots,
  ...setOf(`a abbr address article aside b bdi bdo big blockquote button canvas center cite code data
    datalist del details dfn dialog div dl em fieldset figcaption figure font footer form h1 h2 h3 h4
    h5 h6 header hgroup i ins kbd label legend main map mark menu meter nav noscript ol output picture
    pre progress q ruby s samp search section select small span strike strong style sub summary sup
    table template textarea time tt u ul var`),
]);

type Tag = Token.TagToken | Token.CommentToken;

export interface MarkupSource {
  text: string;
  /** The place in the chapter of a position in the text. */
  placeOf(location: Token.Location): Place;
  /** The elements that are still open. The raw HTML of one chapter shares one list. */
  open: { name: string; at: () => Place; mayStayOpen: boolean }[];
}

/** The tags and comments of a piece of markup. Refuses scripts, requests and tags that do not pair up. */
export function readTags({ text, placeOf, open }: MarkupSource): Tag[] {
  const tags: Tag[] = [];
  const placeOfToken = (token: Tag): Place => placeOf(token.location as Token.Location);
  const ignore = (): void => {};
  const tokenizer: Tokenizer = new Tokenizer(
    { sourceCodeLocationInfo: true },
    {
      onStartTag(token) {
        const at = (): Place => placeOfToken(token);
        const name = token.tagName;
        const isForeign =
          foreignRoots.has(name) || open.some((each) => foreignRoots.has(each.name));
        blame(at, () => checkElement(token, isForeign));
        tags.push(token);
        if (voidElements.has(name) || (isForeign && token.selfClosing)) return;
        if (name === "style") tokenizer.state = TokenizerMode.RAWTEXT;
        if (name === "textarea") tokenizer.state = TokenizerMode.RCDATA;
        open.push({ name, at, mayStayOpen: impliedEnd.has(name) && open.length > 0 });
      },
      onEndTag(token) {
        const name = token.tagName;
        if (voidElements.has(name)) return;
        const index = open.findLastIndex((each) => each.name === name);
        if (index < 0) fail(placeOfToken(token), `This </${name}> closes nothing.`);
        requireClosed(open.splice(index).slice(1));
        tags.push(token);
      },
      onParseError(error) {
        if (!error.code.startsWith("eof-in-")) return;
        const start = { ...error, startLine: 1, startCol: 1 };
        fail(placeOf(start), `A ${error.code.slice("eof-in-".length)} here is never closed.`);
      },
      onCharacter: ignore,
      onNullCharacter: ignore,
      onWhitespaceCharacter: ignore,
      onComment: (token) => tags.push(token),
      onDoctype: ignore,
      onEof: ignore,
    },
  );
  tokenizer.write(text, true);
  const last = open.at(-1);
  // What follows would be read as Markdown, and not be checked as CSS.
  if (last?.name === "style")
    fail(
      last.at(),
      "This <style> does not end in its block. Start it after a blank line, and close it.",
    );
  return tags;
}

export function requireClosed(open: MarkupSource["open"]): void {
  const last = open.findLast(({ mayStayOpen }) => !mayStayOpen);
  if (last)
    fail(
      last.at(),
      `This <${last.name}> is never closed. Add </${last.name}>. To show it as text, put it in backticks.`,
    );
}

function checkElement({ tagName, attrs }: Token.TagToken, isForeign: boolean): void {
  const source = attrs.find(({ name }) => /^(src|href|data)$/.test(name))?.value;
  if (tagName === "script" && source) refuseRemote(`The script ${source}`);
  if (tagName === "script") throw new Error("A <script> would not run. Use widget() for scripts.");
  if (fetching.has(tagName)) refuseRemote(`<${tagName}> ${source ?? "content"}`);
  if (!isForeign && !htmlElements.has(tagName)) {
    throw new Error(
      `<${tagName}> is not an HTML element that a chapter can use. To show it as text, put it in backticks.`,
    );
  }
}
