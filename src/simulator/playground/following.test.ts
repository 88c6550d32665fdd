import { expect, test } from "vitest";
import { boundaries, run } from "../index.ts";
import { defineTable, transaction } from "../language/index.ts";
import { rowsAlong, tablesIn } from "../model/rows-along.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { drawingOf } from "../trace/diagram/diagram.ts";
import { playAt, playFollowing } from "./following.ts";
import { frameEnds, standingAt } from "./frames.ts";
import { playOf } from "./testing/steps.ts";

const rowsOf = ({ state }) => ({
  orchestrator: state.orchestrator.rows,
  warehouse: state.warehouse.rows,
});

// The model numbers fresh keys its own way, and takes a crash and the freeing of a lease as one step.
const names = protocolNames.filter((name) => !["outbox-fresh-key", "outbox-lease"].includes(name));

test.each(names)("a run of %s is rebuilt, and can be taken over at every step", async (name) => {
  const protocol = resolveProtocol(name);
  for (const boundary of boundaries) {
    const { trace, rows } = await run(name, boundary, { store: "memory" });
    const along = rowsAlong(trace, tablesIn(trace, protocol));
    expect(along.at(-1)).toEqual(rows);
    const play = playFollowing(protocol, trace);
    expect(play, `boundary ${boundary}`).toBeDefined();
    for (const end of frameEnds(trace, drawingOf(trace, {}).bottoms)) {
      expect(rowsOf(playAt(play, trace, end)), `${boundary}, event ${end}`).toEqual(along[end]);
    }
  }
});

test("a trace that the model cannot give has no play", () => {
  const { trace } = playOf("outbox-no-dedup", "t1s1h1p1t1s1h2");
  expect(playFollowing(resolveProtocol("outbox-dedup"), trace)).toBeUndefined();
});

test("rows are rebuilt without the protocol too, and ids keep their gaps", () => {
  const play = playOf("outbox-dedup", "t1s1mR1mR1x1t1s1h2r2t1");
  const rows = rowsAlong(play.trace, tablesIn(play.trace, undefined)).at(-1);
  expect(rows).toEqual(rowsOf(play));
  expect(rows.warehouse.effects.map(({ id }) => id)).toEqual([2]);
});

test("rows that cannot be rebuilt are refused", () => {
  const { trace } = playOf("outbox-dedup", "t1s1h1r1t1");
  const withoutItsStart = { ...trace, events: trace.events.slice(2) };
  expect(() => rowsAlong(withoutItsStart, tablesIn(trace, undefined))).toThrow("outbox");
});

test("without the protocol, a table that does not start empty is refused", () => {
  const initialRows = [{ part: "bearing" }];
  const stock = defineTable("stock", { part: "text" }, { key: ["part"], initialRows });
  function* reserve() {
    yield* transaction("look", () => stock.get({ part: "bearing" }));
    return { status: "applied" };
  }
  const protocol = { ...resolveProtocol("outbox-dedup"), receiver: { tables: [stock], reserve } };
  const { trace } = playOf(protocol, "t1s1h1");
  expect(() => tablesIn(trace, undefined)).toThrow("stock does not start empty");
});

test("N = 1 is not called right before the trace ends", () => {
  const { trace } = playOf("outbox-dedup", "t1s1h1r1t1");
  const { length } = trace.events;
  expect(standingAt(trace, length - 2, {})).toMatchObject({ counts: "N = 1", word: "so far" });
  expect(standingAt(trace, length, {}).word).toBe("right");
  expect(standingAt(trace, length, { ending: false }).word).toBe("so far");
});
