export function sha256(data: string | Uint8Array, encoding: "hex" | "base64" = "hex"): string {
  // Loaded here, because most chapters' processes hash nothing, and start sooner without it.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest(encoding);
}
