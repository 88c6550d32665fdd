#!/usr/bin/env node
// Node 20 cannot run TypeScript. tsx translates file by file in a thread, which every later import
// must then visit too. The commands that load the whole generator start sooner from one bundle.
if (["build", "verify", "watch"].includes(process.argv[2] ?? "")) {
  const { bundleGenerator } = await import("./bundle-generator.js");
  const url = await bundleGenerator().catch((error) => {
    console.error(`lost-reply could not start: ${error.message}`);
    process.exit(2);
  });
  await import(url);
} else {
  const { register } = await import("tsx/esm/api");
  // A tsconfig.json that happens to be in the working folder is none of our business.
  register({ tsconfig: false });
  await import("./main.ts");
}
