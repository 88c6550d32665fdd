import type { Plugin } from "esbuild";
import { sourceDir } from "../../common/sources.js";

/** Loads the one-file builds that Vega and Vega-Lite ship. As modules they are hundreds of files. */
export const prebuiltVega: Plugin = {
  name: "prebuilt-vega",
  setup(build) {
    build.onResolve({ filter: /^vega(-lite)?$/ }, ({ path }) => ({ path, namespace: "prebuilt" }));
    build.onLoad({ filter: /./, namespace: "prebuilt" }, ({ path: name }) => ({
      // They are CommonJS in packages of ES modules, so Node would not load them as such.
      contents: `const dir = require("./common/package-info.ts").dependencyDir("${name}");
        const code = process.getBuiltinModule("fs").readFileSync(dir + "/build/${name}.min.js", "utf8");
        new Function("exports", "module", "require", code)(exports, module, () => require("vega"));`,
      resolveDir: sourceDir,
    }));
  },
};
