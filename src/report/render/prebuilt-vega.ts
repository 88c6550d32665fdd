import { join } from "node:path";
import type { Plugin } from "esbuild";
import { dependencyDir } from "../package-info.ts";

/** Loads the one-file builds that Vega and Vega-Lite ship. As modules they are hundreds of files. */
export const prebuiltVega: Plugin = {
  name: "prebuilt-vega",
  setup(build) {
    build.onResolve({ filter: /^vega(-lite)?$/ }, ({ path }) => ({ path, namespace: "prebuilt" }));
    build.onLoad({ filter: /./, namespace: "prebuilt" }, ({ path: name }) => {
      const path = JSON.stringify(join(dependencyDir(name), "build", `${name}.min.js`));
      // They are CommonJS in packages of ES modules, so Node would not load them as such.
      const contents = `const code = process.getBuiltinModule("fs").readFileSync(${path}, "utf8");
        new Function("exports", "module", "require", code)(exports, module, () => require("vega"));`;
      return { contents };
    });
  },
};
