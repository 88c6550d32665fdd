// One file for all that needs PGlite, which takes seconds to start.
import { describe, expect, test } from "vitest";
import { race } from "../../experiments/races/run-race.ts";
import { useHost } from "../../testing/host.ts";
import { RACES } from "../../testing/races.ts";
import { sameTraceOnRandomSchedules } from "../../testing/schedules.ts";
import { storeContract } from "../../testing/store-contract.ts";

describe.each(["memory", "sqlite", "postgres"])("the %s store", (store) => storeContract(store));

sameTraceOnRandomSchedules(["memory", "sqlite", "postgres"]);

describe("races on the embedded engine", () => {
  test.each(RACES)("$name under $isolation", async ({ name, isolation, effects, sqlstates }) => {
    useHost({ postgresUrl: "postgres://never-used.invalid/" });
    expect(await race(name, { isolation })).toMatchObject({ effects, sqlstates });
  });

  test("a race that one session cannot stage faithfully is refused", async () => {
    const staged = race("conditional-write", { isolation: "REPEATABLE READ" });
    await expect(staged).rejects.toThrow("needs two connections");
  });
});
