import { extname, resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { decodeText, hashContent, readBytes } from "../../../notebook/read-file.ts";
import { fail } from "../../base/problem.ts";
import type { Draft } from "../draft/draft.ts";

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
  const path = resolve(draft.shared.chaptersDir, name);
  draft.track(path);
  const bytes = readBytes(path, name);
  const type = mediaTypes[extname(name).toLowerCase()];
  if (!type)
    throw new Error(`"${name}" is not an image. Use ${Object.keys(mediaTypes).join(", ")}.`);
  // An SVG is text: its line ends must not change the page, and its comments are private.
  const svg = type === "image/svg+xml" ? decodeText(bytes)?.replace(comment, "$1") : undefined;
  return draft.shared.budget.dataUrl(type, svg === undefined ? bytes : Buffer.from(svg));
}

const placeTag = /^(GPS(Dest)?(Lat|Long)itude|City|Sub-location|Location(Created|Shown)?)$/;

const embeddedFile = /data:(?:image\/[\w+.-]+|application\/octet-stream);base64,([\w\s+/=%&#;]+)/gi;

/**
 * A phone writes into each photo where it was taken, which is often somebody's home. We search the
 * finished text of a chapter and its widgets, so it does not matter how a photo got there.
 */
export async function refuseLocations(html: string, draft: Draft): Promise<void> {
  const assets = [...draft.assets.values()].flatMap(({ script, style }) => [script, style]);
  for (const bytes of filesIn([html, ...assets].join("\0"))) {
    const { default: reader } = await import("exifreader");
    // It fails for a file that is no image, or that has no metadata.
    const tags = await (async () => reader.load(bytes, { async: true }))().catch(() => ({}));
    // With its location switched off, a phone may still write these tags, as 0 or NaN.
    const place = Object.entries(tags).find(
      ([name, tag]) => placeTag.test(name) && !/^(0|NaN|)$/.test(String(tag.description)),
    );
    if (!place) continue;
    const hash = hashContent(bytes);
    const [path = draft.chapter.path] = [...draft.inputs].find(([, each]) => each === hash) ?? [];
    fail(
      { path },
      `This image records a place (${place[0]}), which the page would publish. Export it without ` +
        `its location, or run: exiftool -all= -tagsFromFile @ -Orientation -ICC_Profile <file>`,
    );
  }
}

/** A drawing may hold a photo, so each file is searched in turn. */
function filesIn(text: string): Buffer[] {
  return Array.from(text.matchAll(embeddedFile)).flatMap(([, base64 = ""]) => {
    // Drawing programs write the line breaks as "&#10;".
    const bytes = Buffer.from(decode(base64).replace(/&#\w+;/g, ""), "base64");
    return [bytes, ...filesIn(bytes.toString("latin1"))];
  });
}
