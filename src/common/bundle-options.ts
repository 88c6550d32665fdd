import type { BuildOptions } from "esbuild";
import { packageDir } from "./sources.js";

/** For every bundle. No tsconfig.json and no working folder may change what the code means. */
export const nodeBundle = {
  absWorkingDir: packageDir,
  bundle: true,
  write: false,
  metafile: true,
  logLevel: "silent",
  tsconfigRaw: {},
  format: "esm",
  platform: "node",
  target: "node20.19",
} satisfies BuildOptions;

export const browserBundle = {
  ...nodeBundle,
  outdir: "unwritten",
  format: "iife",
  platform: "browser",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  minify: true,
  loader: { ".svg": "dataurl", ".png": "dataurl", ".jpg": "dataurl", ".woff2": "dataurl" },
} satisfies BuildOptions;
