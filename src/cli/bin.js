#!/usr/bin/env node
// Node 20 cannot run TypeScript. tsx translates it file by file, and slows down every import. So
// the commands that load the whole generator start from one bundle instead.
if (["build", "verify", "watch"].includes(process.argv[2] ?? "")) {
  const { bundleGenerator } = await import("./bundle-generator.js");
  const url = await bundleGenerator().catch((error) => {
    console.error(`lost-reply could not start: ${error.message}`);
    process.exit(2);
  });
  await import(url);
} else {
  const { register } = await import("tsx/esm/api");
  // Ignore any tsconfig.json in the working folder.
  register({ tsconfig: false });
  await import("./main.ts");
}
