import { readFileSync } from "node:fs";
import { extname } from "node:path";
import type { BuildOptions } from "esbuild";
import { browserBundle } from "../../../common/bundle-options.ts";
import { cached } from "../../../common/cached.ts";
import { sha256 } from "../../../common/sha256.ts";
import { blame, fail, type Place } from "../../base/problem.ts";
import type { Explain } from "../../compile/esbuild.ts";
import type { Chapter, Heading } from "../../read/chapter.ts";
import { type Assets, type Bundled, bundleAssets } from "./assets.ts";
import { downloadAttributes } from "./downloads.ts";
import { tag } from "./html.ts";
import type { Links } from "./links.ts";
import type { Numbered } from "./numbers.ts";
import type { PageBudget } from "./page-size.ts";

/**
 * What rendering one chapter collects. Numbers and links depend on the other chapters, so they are
 * left as holes in the HTML. That lets `watch` keep a chapter while its neighbours change.
 */
export class Draft {
  readonly ids: Map<string, () => Place> = new Map();
  /** The scripts and styles that this chapter needs, by name, so that the page has each once. */
  readonly assets: Map<string, Assets> = new Map();
  /** The packages that drew some part of it. */
  readonly renderers: Set<string> = new Set();
  readonly claims: { id: string; key: string; statement: string; isFalse: boolean }[] = [];
  /** The tables and figures that get a number, in the order in which they are made. */
  readonly numbered: Numbered[] = [];
  /** The headings that have a formula or a value, without their links. */
  readonly richHeadings: Map<Heading, string> = new Map();
  /** The images and downloads in the page, by their paths. */
  readonly embedded: Map<string, Buffer> = new Map();
  readonly #holes: ((links: Links) => string)[] = [];

  constructor(
    readonly chapter: Chapter,
    readonly chaptersDir: string,
    /** Names a file that the page depends on. */
    readonly track: (path: string) => void,
    readonly budget: PageBudget,
    /** What the chapters of this build have bundled for the page, by its options. */
    private readonly bundles: Map<string, Promise<Bundled>>,
    /** How long one chart may take to draw, or a live cell to run. */
    readonly maxSeconds: number,
  ) {}

  /**
   * A placeholder for HTML that comes later. It holds a NUL, which an author's text never keeps.
   */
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
    const all = { ...options, stdin: { contents, resolveDir: this.chaptersDir } };
    const { files, ...assets } = await cached(this.bundles, JSON.stringify(all), () =>
      bundleAssets(all, explain),
    );
    for (const path of files) {
      this.track(path);
      if (extname(path) in browserBundle.loader) this.embedded.set(path, readFileSync(path));
    }
    return assets;
  }

  /** An `href` attribute, with its leading space, that is checked once all ids are known. */
  href(written: string, at: () => Place): string {
    const download = blame(at, () => downloadAttributes(written.trim(), this));
    return download ?? this.hole((links) => links.attribute(written, this.chapter, at));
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
