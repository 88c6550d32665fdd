import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { sha256 } from "../common/sha256.ts";
import { didYouMean } from "../common/wording.ts";
import { bytesPerMb, maxFileMb } from "./limits.ts";

/** `name` is what the author called the file, for messages. */
export function readBytes(path: string, name: string, limitMb: number = maxFileMb): Buffer {
  if (!existsSync(path)) {
    throw new Error(`There is no file "${name}".${didYouMeanFile(path)}`);
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`"${name}" is not a file.`);
  if (stats.size > limitMb * bytesPerMb) {
    throw new Error(`"${name}" is larger than the limit of ${limitMb} MB.`);
  }
  return readFileSync(path);
}

/** As `didYouMean`, for a file that does not exist, among the files beside it. */
export function didYouMeanFile(path: string): string {
  const dir = dirname(path);
  return didYouMean(basename(path), existsSync(`${dir}/.`) ? readdirSync(dir) : []);
}

export function readText(path: string, name: string, limitMb?: number): string {
  return requireUtf8(readBytes(path, name, limitMb), name);
}

export function requireUtf8(bytes: Uint8Array, name: string): string {
  const text = decodeText(bytes);
  if (text === undefined) {
    throw new Error(
      `"${name}" is not UTF-8 text, or has a NUL in it. Save it with the encoding UTF-8.`,
    );
  }
  return text;
}

/** The text without a byte-order mark and with "\n" line ends, or nothing if it is not UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  // UTF-16 without a byte-order mark is valid UTF-8, full of zeros.
  if (!isUtf8(bytes) || bytes.includes(0)) return undefined;
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** In place of the hash of an input that could not be read. */
export const missingHash: string = "missing";

/** Text is hashed as the build reads it, so line ends and a byte-order mark change nothing. */
export function hashContent(bytes: Uint8Array): string {
  return sha256(decodeText(bytes) ?? bytes);
}
