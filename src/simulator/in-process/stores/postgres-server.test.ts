import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { race } from "../../experiments/races/run-race.ts";
import { run } from "../../index.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { scratchDir, useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";
import { RACES } from "../../testing/races.ts";
import { sameTraceOnRandomSchedules } from "../../testing/schedules.ts";
import { storeContract } from "../../testing/store-contract.ts";
import { withCase } from "../with-case.ts";
import { checkPostgresUrl, connectToServer } from "./postgres-server.ts";

describeWithServer("the postgres store", (server) => {
  async function query(sql) {
    const connection = await connectToServer(server.url);
    return (await connection.query(sql).finally(() => connection.close())).rows;
  }
  const ourSchemas = async () =>
    (await query("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'lost_reply%'")).map(
      (row) => row.nspname,
    );

  storeContract("postgres", server);
  sameTraceOnRandomSchedules(["postgres", "memory"], server);

  test.each(RACES)("$name under $isolation, over two connections", async (expected) => {
    const { name, isolation, effects, sqlstates, waits } = expected;
    const result = await race(name, { isolation, postgresUrl: server.url });
    expect(result).toMatchObject({ effects, sqlstates, waited: waits });
  });

  test("a run removes its own schemas, touches nothing else and names the engine", async () => {
    await query("CREATE TABLE public.effects AS SELECT 'mine' AS owner");
    await query("CREATE SCHEMA lost_reply_of_a_user");
    const host = useHost({ postgresUrl: server.url });
    await run("outbox-no-dedup", 2, { store: "postgres" });
    expect(await ourSchemas()).toEqual(["lost_reply_of_a_user"]);
    expect(await query("SELECT * FROM public.effects")).toEqual([{ owner: "mine" }]);
    expect(host.versions.PostgreSQL).toMatch(/^\d+\.\d+ \(server\)$/);
    await query("DROP SCHEMA lost_reply_of_a_user");
  });

  test("the host's clean-up removes the schemas of a case that was interrupted", async () => {
    const host = useHost({ postgresUrl: server.url });
    await withCase(resolveProtocol("outbox-dedup"), "interrupted", "postgres", async () => {
      expect(await ourSchemas()).toHaveLength(2);
      for (const cleanup of host.cleanups) await cleanup();
      expect(await ourSchemas()).toEqual([]);
    });
  });
});

describe("a server that cannot be used", () => {
  test("is an error without the password, and no fall-back", async () => {
    const socket = encodeURIComponent(join(scratchDir(), "nothing-here"));
    useHost({ postgresUrl: `postgres://me:hunter2@${socket}/db` });
    const error = await run("outbox-dedup", 2, { store: "postgres" }).catch((thrown) => thrown);
    expect(error.message).toMatch(/^Cannot use the PostgreSQL server at .*nothing-here/);
    expect(error.stack).not.toContain("hunter2");
  });

  test.each([
    "hunter2",
    "mysql://me:hunter2@localhost/db",
    "postgres://me:hunter2/x@localhost/db",
    "postgres://me:hunter2#x@localhost/db",
    "postgres://me:hunter2@localhost:port/db",
  ])("%s is refused without being quoted", async (url) => {
    const error = await checkPostgresUrl(url).catch((thrown) => thrown);
    expect(error.message).toContain("must look like");
    expect(error.stack).not.toContain("hunter2");
  });
});
