import { afterAll, beforeAll, describe } from "vitest";
import { postgresDir, startPostgres } from "./postgres-process.ts";

/** A suite that needs a program. Without it the suite says so and is skipped, except in CI. */
export function describeIfFound(found, what, name, body) {
  const skips = !found && !process.env.LOST_REPLY_NO_SKIP;
  if (skips) console.warn(`Skipping "${name}": it needs ${what}.`);
  describe.skipIf(skips)(`${name} (needs ${what})`, body);
}

/** A suite with a server of its own. `server.url` is set once its tests run. */
export function describeWithServer(name, body) {
  describeIfFound(postgresDir, "a PostgreSQL server", name, () => {
    const server = {};
    beforeAll(async () => {
      Object.assign(server, await startPostgres(["-F"]));
    }, 60_000);
    afterAll(() => server.stop?.());
    body(server);
  });
}
