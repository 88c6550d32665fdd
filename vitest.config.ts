import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // "lost-reply/simulator" and its like must be the same modules that tests import by their paths.
  ssr: { resolve: { conditions: ["lost-reply-source", "node"] } },
  test: {
    include: ["{src,chapters}/**/*.test.ts"],
    globalSetup: "src/testing/setup.ts",
    // Many tests wait for a timer or for another process, so there is more than one for each core.
    maxWorkers: availableParallelism() + 2,
    // Many tests start real processes. These limits only end a test that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
