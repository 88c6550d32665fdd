import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import {
  applyOnce,
  explore,
  protocolNames,
  replay,
  resolveProtocol,
  scorecardProtocols,
  transaction,
} from "../../src/simulator/index.ts";
import {
  playgroundLink,
  readLink,
} from "../../src/simulator/playground/link.ts";
import { Play } from "../../src/simulator/playground/play.ts";
import { standingOf } from "../../src/simulator/playground/standing.ts";
import saved from "../../src/simulator/testing/format-1/links.json";
import { useHost } from "../../src/simulator/testing/host.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { overlaps } from "../support/overlaps.ts";
import { experiments, queues } from "./index.ts";

const offered = [
  ...protocolNames.map(resolveProtocol),
  ...scorecardProtocols,
  ...experiments,
];
const open = (link) => {
  const { protocolName, schedule } = readLink(link, "fig-playground");
  return [offered.find(({ name }) => name === protocolName), schedule];
};

/** Every event, and both databases after every step. */
function digestOf({ trace, rowsByStep }) {
  const fields =
    "kind worker request name committed status effects outcome clock body".split(
      " ",
    );
  const events = trace.events.map((event) =>
    fields.map((field) => event[field]),
  );
  const text = JSON.stringify([events, rowsByStep]);
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

// The first release wrote that file. Never write it again.
test("links of format 1 give the results that they gave", async () => {
  const now = [];
  for (const [link] of saved) {
    const result = await replay(...open(link), { store: "memory" });
    const { effects, status, atRest, violations } = result;
    now.push([
      link,
      effects,
      status,
      atRest,
      violations.join(),
      digestOf(result),
    ]);
    expect(Play.of(...open(link)).trace).toEqual(result.trace);
  }
  expect(now).toEqual(saved);
});

test.each(Object.keys(queues))(
  "the failure of %s opens in the playground",
  async (name) => {
    const { broken } = queues[name];
    const { violations } = await explore(broken, {
      workers: 1,
      budget: 1,
    });
    const [[violation, { schedule }]] = Object.entries(violations);
    const play = Play.of(
      ...open(playgroundLink(broken.name, schedule)),
    );
    expect(standingOf(play).violation).toBe(violation);
  },
);

const mistakes = {
  lost: () => [],
  "wrong-effect": (item) => [{ ...item, tenant: "other" }],
  duplicate: (item) => [item, { ...item, key: "again" }],
};

test.each(
  Object.keys(mistakes).flatMap((name) => [
    [name, 0],
    [name, 1],
  ]),
)("%s is found in item %i of a batch", async (name, position) => {
  function* batch({ items }) {
    for (const [index, item] of items.entries()) {
      for (const each of index === position
        ? mistakes[name](item)
        : [item]) {
        yield* transaction("reserve", () => applyOnce(each));
      }
    }
    return {
      status: "ok",
      items: items.map(() => ({ status: "applied" })),
    };
  }
  const { repaired } = queues.batch;
  const receiver = { ...repaired.receiver, handlers: { batch } };
  const verdict = await explore(
    { ...repaired, receiver },
    { faults: [], workers: 1 },
  );
  expect(Object.keys(verdict.violations)).toEqual([name]);
});

describeWithServer("the overlaps that the report shows", (server) => {
  test.each(Object.keys(overlaps))(
    "%s happens on a server",
    async (name) => {
      useHost({ postgresUrl: server.url });
      const [protocol, bounds] = overlaps[name];
      const [[violation, { schedule }]] = Object.entries(
        (await explore(protocol, bounds)).violations,
      );
      expect(schedule.steps.map(({ action }) => action)).toContain(
        "statement",
      );
      expect(await replay(protocol, schedule)).toMatchObject({
        store: "postgres",
        violations: [violation],
      });
    },
  );
});
