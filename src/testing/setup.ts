// Runs once, before all test files.
import { execFileSync } from "node:child_process";
import { bin } from "../cli/testing/command.ts";
import { temporaryFolder } from "../common/processes/janitor.ts";
import { postgresDir, startPostgres } from "../simulator/testing/postgres-process.ts";

export default async function setup(project) {
  // Builds in a test's own process start their chapters and threads from dist/.
  execFileSync(process.execPath, [bin, "--version"], { stdio: ["ignore", "ignore", "inherit"] });
  // With this variable, Node takes three times as long to start, and tests start it thousands of times.
  delete process.env.NODE_EXTRA_CA_CERTS;

  const server = postgresDir ? await startPostgres(["-F", "-N", "300"]) : undefined;
  project.provide("postgres", { url: server?.url, dir: server?.dir });
  const shared = temporaryFolder();
  project.provide("sharedDir", shared.path);
  return () => {
    shared.remove();
    return server?.stop();
  };
}
