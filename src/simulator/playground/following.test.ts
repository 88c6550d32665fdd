import { expect, test } from "vitest";
import { boundaries, run } from "../index.ts";
import { defineTable, transaction } from "../language/index.ts";
import { rowsAlong, tablesIn } from "../model/rows-along.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { drawingOf } from "../trace/diagram/diagram.ts";
import { story } from "../trace/story.ts";
import { playAt, playFollowing } from "./following.ts";
import { cut, frameEnds, standingAt } from "./frames.ts";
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

test.each([
  ["outbox-dedup", "t1s1h1c1t1s1h2"],
  ["outbox-lease", "t1s1h1x1t1s1d2h2"],
  ["send-first", "t1s1h1n1h2"],
])("taking over %s after part of a step skips nothing in %s", (name, steps) => {
  const play = playOf(name, steps);
  const { trace } = play;
  const told = (part) => story(part).filter((line) => !/try again|is finished/.test(line));
  for (const end of frameEnds(trace, drawingOf(trace, {}).bottoms)) {
    const taken = playAt(play, trace, end);
    const seen = told(cut(trace, 0, end)).length;
    expect(told(taken.trace).length, `event ${end}`).toBeLessThanOrEqual(seen);
    if (taken.nextTurn)
      expect(told(taken.at(taken.position + 1).trace).length).toBeGreaterThan(seen);
  }
});

test("a trace that ends in a broken property says that it is not true", () => {
  const { trace } = playOf("outbox-dedup", "t1s1h1");
  const options = { ending: "the part is free" };
  expect(standingAt(trace, trace.events.length, options).word).toBe("not true: “the part is free”");
  expect(drawingOf(trace, options).svg).toContain(">Not true: “the part is free”<");
  expect(drawingOf(trace, { ending: "isFree" }).svg).toContain(">Not true: “isFree”<");
});

test("a lost reply to a commit is drawn for an expiry too, and counts as the last fault", () => {
  const expiry = playOf("outbox-dedup", "jyO1").trace;
  expect(drawingOf(expiry, {}).svg).toContain("commit’s reply is lost");
  const { trace } = playOf("outbox-dedup", "t1s1yR1r1");
  expect(drawingOf(trace, { ending: "stuck" }).svg).toContain("Shaded: the last fault");
});
