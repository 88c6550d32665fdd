import { basename } from "node:path";
import type { BuildOptions } from "esbuild";
import { cached } from "../../../common/cached.ts";
import { sha256 } from "../../../common/sha256.ts";
import { blame, fail, type Place } from "../../base/problem.ts";
import type { Explain } from "../../compile/esbuild.ts";
import type { Chapter, Heading } from "../../read/chapter.ts";
import { type Inputs, type Track, trackInto } from "../../results/inputs.ts";
import { type Assets, type Bundled, bundleAssets } from "./assets.ts";
import { readDownload } from "./downloads.ts";
import { escapeHtml, tag } from "./html.ts";
import type { Links } from "./links.ts";
import type { Numbered } from "./numbers.ts";
import type { PageBudget } from "./page-size.ts";

/** What the chapters of one build have in common. */
export interface Shared {
  chaptersDir: string;
  timeoutSeconds: number;
  budget: PageBudget;
  /** What they have bundled for the page, by its options. */
  bundles: Map<string, Promise<Bundled>>;
  onInput?(path: string): void;
}

/**
 * What rendering one chapter collects. Numbers and links depend on the other chapters, so they are
 * left as holes in the HTML. That lets `watch` keep a chapter while its neighbours change.
 */
export class Draft {
  readonly ids: Map<string, () => Place> = new Map();
  /** The scripts and styles that this chapter needs, by name, so that the page has each once. */
  readonly assets: Map<string, Assets> = new Map();
  readonly claims: { id: string; key: string; statement: string; isFalse: boolean }[] = [];
  /** The tables and figures that get a number, in the order in which they are made. */
  readonly numbered: Numbered[] = [];
  /** The HTML of each heading, without its links. */
  readonly headings: Map<Heading, string> = new Map();
  /** The files that its code or its prose used. */
  readonly inputs: Inputs = new Map();
  readonly track: Track = trackInto(this.inputs, (path) => this.shared.onInput?.(path));
  readonly #holes: ((links: Links) => string)[] = [];

  constructor(
    readonly chapter: Chapter,
    readonly shared: Shared,
  ) {}

  /** A placeholder for HTML that comes later. It holds a NUL, which an author's text never keeps. */
  hole(fill: (links: Links) => string): string {
    return `\0${this.#holes.push(fill) - 1}\0`;
  }

  /** The start of a caption, such as "Figure 3. ". */
  number(item: Numbered): string {
    this.numbered.push(item);
    return tag("span", { class: "number" }, `${this.hole(({ numbers }) => numbers.of(item))}. `);
  }

  /** Bundles code for the page, once for each build. The files that it imports become inputs. */
  async bundle(contents: string, options: BuildOptions = {}, explain?: Explain): Promise<Assets> {
    const all = { ...options, stdin: { contents, resolveDir: this.shared.chaptersDir } };
    const { files, ...assets } = await cached(this.shared.bundles, JSON.stringify(all), () =>
      bundleAssets(all, explain),
    );
    for (const path of files) this.track(path);
    return assets;
  }

  /** An `href` attribute, with its leading space, that is checked once all ids are known. */
  href(written: string, at: () => Place): string {
    const { chaptersDir, budget } = this.shared;
    const file = blame(at, () => readDownload(written.trim(), chaptersDir, this.track));
    if (!file) return this.hole((links) => links.attribute(written, this.chapter, at));
    // The reader's browser saves the file under its own name, so it needs no type.
    const url = blame(at, () => budget.dataUrl("application/octet-stream", file.bytes));
    return ` href="${url}" download="${escapeHtml(basename(file.path))}"`;
  }

  /** The same HTML without its links, for use inside another link. */
  withoutLinks(html: string): string {
    return this.hole((links) => this.fill(html, links).replace(/<\/?a\b[^>]*>/g, ""));
  }

  fill(html: string, links: Links): string {
    return html.replace(/\0(\d+)\0/g, (_, index) => this.#holes[Number(index)]?.(links) ?? "");
  }

  declareId(id: string, at: () => Place): void {
    const earlier = this.ids.get(id);
    if (earlier) fail(at(), `"${id}" is used twice. It is first used on line ${earlier().line}.`);
    this.ids.set(id, at);
  }
}

/** An id made from a name and not from a position, so that an edit elsewhere does not change it. */
export function stableId(chapter: Chapter, kind: string, name: string): string {
  return `${chapter.id}.${kind}.${sha256(name).slice(0, 10)}`;
}
