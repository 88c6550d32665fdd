// Makes lost-reply-probe.mjs, which runs on plain Node with nothing installed.
import { type BuildResult, build, type Plugin } from "esbuild";
import { nodeBundle } from "../../common/bundle-options.ts";
import { compiledDir } from "../../common/sources.js";

/** The file carries the janitor's program as text. The probe gives it no duty that needs pg. */
const inlineJanitor: Plugin = {
  name: "inline-janitor",
  setup({ onLoad }) {
    onLoad({ filter: /janitor-arguments\.ts$/ }, async () => {
      const entryPoints = ["src/common/processes/janitor-process.js"];
      const { outputFiles } = await build({ ...nodeBundle, entryPoints, external: ["pg"] });
      const words = ["--input-type=module", "--eval", outputFiles[0]?.text];
      return { contents: `export const janitorArguments = ${JSON.stringify(words)};` };
    });
  },
};

/** commander is CommonJS, and needs `require` for Node's own modules. */
const banner = `#!/usr/bin/env node
const require = (await import("node:module")).createRequire(import.meta.url);`;

export function standaloneProbe(): Promise<BuildResult<{ write: false }>> {
  return build({
    ...nodeBundle,
    entryPoints: { "lost-reply-probe": "src/cli/probe-main.ts" },
    outdir: compiledDir,
    outExtension: { ".js": ".mjs" },
    // The report offers it as a download, and must stay small.
    minify: true,
    banner: { js: banner },
    plugins: [inlineJanitor],
  });
}
