import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These files take minutes. Started last, they would run alone while the other core is idle. */
const slowest = /browser-tests\/report\.|recipe\/(kills|start)\./;

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (slowest.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  // "lost-reply/simulator" and its like must be the same modules that tests import by their paths.
  ssr: { resolve: { conditions: ["lost-reply-source", "node"] } },
  test: {
    include: ["{src,chapters}/**/*.test.ts"],
    globalSetup: "src/testing/setup.ts",
    sequence: { sequencer: SlowestFirst },
    // Many tests wait for a timer or for another process, so there is more than one for each core.
    maxWorkers: availableParallelism() + 2,
    // Many tests start real processes. These limits only end a test that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
