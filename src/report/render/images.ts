import { extname, resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { decodeText, readBytes } from "../../notebook/read-file.ts";
import type { Draft } from "./draft.ts";

const mediaTypes: Record<string, string> = {
  ".avif": "image/avif",
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".webp": "image/webp",
};

const comment = /(<!\[CDATA\[.*?\]\]>)|<!--.*?-->/gs;

export function refuseRemote(what: string): never {
  throw new Error(`${what} would be fetched, but a report is one file that makes no request.`);
}

/** A `data:` URL for an image beside the chapter. */
export function inlineImage(source: string, draft: Draft): string {
  if (/^data:image\//i.test(source)) return source;
  if (/^([a-z][\w+.-]+:|\/\/)/i.test(source)) refuseRemote(`The remote image ${source}`);
  const name = decode(source.replace(/[?#].*/s, "")).replaceAll("\\", "/");
  const path = resolve(draft.chaptersDir, name);
  draft.track(path);
  const bytes = readBytes(path, name);
  const type = mediaTypes[extname(name).toLowerCase()];
  if (!type)
    throw new Error(`"${name}" is not an image. Use ${Object.keys(mediaTypes).join(", ")}.`);
  // An SVG is text: its line ends must not change the page, and its comments are private.
  const svg = type === "image/svg+xml" ? decodeText(bytes)?.replace(comment, "$1") : undefined;
  return draft.budget.dataUrl(type, svg === undefined ? bytes : Buffer.from(svg));
}
