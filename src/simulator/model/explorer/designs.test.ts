import { describe, expect, test } from "vitest";
import { replay } from "../../in-process/replay.ts";
import { designs } from "../../testing/designs/index.ts";
import { useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";
import { explore } from "./explore.ts";

/** One run cannot prove `stuck`. It can only end without being at rest. */
const shownBy = ({ violations, atRest }) => (atRest ? violations : [...violations, "stuck"]);

describe.each(Object.keys(designs))("%s", (name) => {
  const { violation, bounds, broken, repaired } = designs[name];

  test(`is found: ${violation}`, async () => {
    const { schedule } = (await explore(broken, bounds)).violations[violation];
    expect(shownBy(await replay(broken, schedule))).toContain(violation);
  });

  test("is cleared once it is repaired", async () => {
    expect((await explore(repaired, bounds)).violations).toEqual({});
  });
});

test("select, then insert is safe where transactions are serializable", async () => {
  const { broken, bounds } = designs["select, then insert"];
  expect((await explore(broken, { ...bounds, isolation: "serializable" })).violations).toEqual({});
});

test("a second worker that starts late takes the path of recovery, with no fault", async () => {
  const { violations } = await explore(designs["a new call id on recovery"].broken, { faults: [] });
  expect(violations.duplicate.schedule.steps).toContainEqual({ action: "start-late", worker: 2 });
});

test("a commit that is repeated after an error is safe if errors only follow rollbacks", async () => {
  const { broken } = designs["a commit that is repeated after an error"];
  const bounds = { faults: ["failed-transaction"], workers: 1 };
  expect((await explore(broken, bounds)).violations).toEqual({});
});

test("a verdict names the shorter pauses that it tried", async () => {
  const { broken, bounds } = designs["receipts that die before old requests are refused"];
  const { assumptions } = await explore(broken, bounds);
  expect(assumptions).toContain(
    "The longest pause is 365 days. Of the shorter ones, only 501 s was tried.",
  );
});

describeWithServer("the faulty designs", (server) => {
  test.each(Object.keys(designs))("%s fails on a server too", async (name) => {
    useHost({ postgresUrl: server.url, runsDir: undefined });
    const { violation, bounds, broken } = designs[name];
    const { schedule } = (await explore(broken, bounds)).violations[violation];
    expect(shownBy(await replay(broken, schedule, { store: "postgres" }))).toContain(violation);
  });
});
