import { afterAll, beforeAll, vi } from "vitest";
import { temporaryFolder } from "../../common/processes/janitor.ts";

/** A run that cannot be measured leaves a file for its user. This removes those of one test file. */
export function removeSavedOutputs() {
  const folder = temporaryFolder();
  beforeAll(() => void vi.stubEnv("TMPDIR", folder.path));
  afterAll(() => {
    vi.unstubAllEnvs();
    folder.remove();
  });
}
