#!/usr/bin/env node
// Node 20 cannot run TypeScript, so commands run from dist/. An edit to src/ compiles it again.
import { isCompiled } from "../common/sources.js";

if (!isCompiled()) {
  const { register } = await import("tsx/esm/api");
  // Ignore any tsconfig.json in the working folder.
  const unregister = register({ tsconfig: false });
  try {
    await (await import("./compile/compile.ts")).compile();
  } catch (error) {
    console.error(`lost-reply could not compile its source. ${Object(error).message}`);
    process.exit(2);
  }
  await unregister();
}
await import(new URL("../../dist/main.js", import.meta.url).href);
