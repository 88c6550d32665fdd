import { sha256 } from "../common/sha256.ts";
import { decodeText } from "./read-file.ts";

/** In place of the hash of an input that could not be read. */
export const missingHash: string = "missing";

/** Text is hashed as the build reads it, so line ends and a byte-order mark change nothing. */
export function hashContent(bytes: Uint8Array): string {
  return sha256(decodeText(bytes) ?? bytes);
}
