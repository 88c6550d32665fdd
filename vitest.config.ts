import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/**
 * The files that take longest start first, or they would run alone while the other core is idle.
 * The first of them builds our report, and the other browser tests wait for it.
 */
const startOrder = [
  /browser-tests\/report\./,
  /recipe\/(kills|start)\.|probe\/\w+\/(steps|trials)\./,
  /cli\/commands\.|failures\.|chapters\/report\./,
  /browser-tests\//,
  /./,
];

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      startOrder.findIndex((pattern) => pattern.test(moduleId));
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
    maxWorkers: availableParallelism() + 3,
    // Files share their modules, so that Vega and the rest load once for each worker.
    isolate: false,
    // Many tests start real processes. These limits only end a test that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
