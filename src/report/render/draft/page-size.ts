import { bytesPerMb, maxPageMb } from "../../../notebook/limits.ts";
import { fail } from "../../base/problem.ts";

export const maxPageBytes: number = maxPageMb * bytesPerMb;

function tooLarge(what: string): string {
  return (
    `${what} would be larger than the limit of ${maxPageMb} MB. An image or a download takes a ` +
    "third more than its file, each time that it is used. Make them smaller, or split the report."
  );
}

/**
 * Adds up what the chapters put in the page, so that the error names the line that passes the
 * limit.
 */
export class PageBudget {
  #spent = 0;

  spend(bytes: number): void {
    this.#spent += bytes;
    if (this.#spent > maxPageBytes) throw new Error(tooLarge("With this, the page"));
  }

  dataUrl(mediaType: string, bytes: Buffer): string {
    this.spend(Math.ceil(bytes.length / 3) * 4);
    return `data:${mediaType};base64,${bytes.toString("base64")}`;
  }
}

export function requireFit(path: string, text: string): void {
  if (Buffer.byteLength(text) > maxPageBytes) fail({ path }, tooLarge("This file"));
}
