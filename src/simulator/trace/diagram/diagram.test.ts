import { expect, test } from "vitest";
import { replay } from "../../in-process/replay.ts";
import { submit } from "../../in-process/submit.ts";
import { run } from "../../index.ts";
import { transaction } from "../../language/index.ts";
import { scheduleWith } from "../../model/machine/schedule-with.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { outbox, recordIntent } from "../../protocols/outbox.ts";
import { applyOnce } from "../../protocols/receivers.ts";
import { sqlOf } from "../phrases.ts";
import { story } from "../story.ts";
import { eventsOf } from "../trace.ts";
import { diagram } from "./diagram.ts";

const textsOf = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)/g)].map((match) => match[1]);
const traceOf = async (...given) => (await run(...given, { store: "memory" })).trace;

test("the duplicate is drawn in order, with the running N and the unseen reply", async () => {
  const svg = diagram(await traceOf("outbox-no-dedup", 2));
  expect(textsOf(svg).filter((text) => /N =|never|crash|restart/.test(text))).toEqual([
    "N = 1",
    "never seen",
    "crash at boundary 2",
    "restart",
    "N = 2",
    "N = 2: duplicate",
  ]);
  expect(svg.match(/stroke-dasharray/g)).toHaveLength(2);
});

test("a late request arrives below the retry that passed it", async () => {
  const steps = [
    { action: "late-request", request: 1 },
    { action: "transaction", worker: 1 },
    { action: "send", worker: 1 },
    { action: "handle", request: 2 },
  ];
  const { trace } = await replay("outbox-no-dedup", scheduleWith("outbox-no-dedup", steps));
  expect(textsOf(diagram(trace)).filter((text) => text.startsWith("#"))).toEqual([
    "#1 reserve",
    "#2 reserve",
    "#2 effect",
    "#1 arrives",
    "#1 effect",
    "#2 applied",
  ]);
});

test("a protocol's own words stay text", async () => {
  const trace = await traceOf({ ...resolveProtocol("mark-first"), name: '"><script>' }, 1);
  expect(diagram(trace)).toContain("&#34;&#62;&#60;script&#62;");
  expect(diagram(trace)).not.toContain("<script>");
});

test("the story tells the lost part", async () => {
  expect(story(await traceOf("mark-first", 1))).toEqual([
    "The sender commits “mark if new”. The record says done.",
    "The sender crashes at boundary 1.",
    "The sender runs “mark if new”, which changes nothing. The record says done.",
    "The sender is finished.",
  ]);
});

test("a transaction can be read as SQL", async () => {
  const last = eventsOf(await traceOf("outbox-dedup", []), "transaction").at(-1);
  expect(sqlOf(last)).toBe(
    "BEGIN;\nUPDATE outbox SET status = 'done'\n  WHERE intent = 'reserve42';\nCOMMIT;",
  );
});

test("a submission that was rightly deduplicated is not drawn as lost", async () => {
  const { trace } = await submit("outbox-dedup", [{}, {}], { store: "memory" });
  expect(textsOf(diagram(trace)).at(-1)).toBe("N = 1 for submission-1, 0 for submission-2");
});

test.each([
  ["error-reply", "gateway error for #1", "gets an error from a gateway for request 1"],
  ["repeated-request", "#2 the network repeats #1", "repeats request 1 as request 2"],
  ["failed-transaction", "#1 receipt and effect: fails", "which fails and is rolled back"],
  ["receiver-crash", "the handler of #1 dies", "The handler of request 1 dies"],
  ["statement", "inserts a row in receipts", "runs part of “receipt and effect”"],
])("%s is drawn and told", async (action, drawn, told) => {
  const schedule = scheduleWith("outbox-dedup", [{ action, request: 1 }]);
  const { trace } = await replay("outbox-dedup", schedule, { store: "memory" });
  expect(textsOf(diagram(trace))).toContain(drawn);
  expect(story(trace).join(" ")).toContain(told);
});

test("a row that a handler deletes is drawn and told, but only when there is one", async () => {
  const { receiver, sender } = resolveProtocol("outbox-dedup");
  const [receipts] = receiver.tables;
  function* reserve(request) {
    return yield* transaction("reserve", function* () {
      yield* receipts.delete({});
      return yield* applyOnce(request);
    });
  }
  const trace = await traceOf({ name: "forgetful", sender, receiver: { ...receiver, reserve } }, 2);
  const deletes = (text) => text.includes("deletes");
  expect(textsOf(diagram(trace)).filter(deletes)).toEqual(["#2 deletes 1 row in receipts"]);
  expect(story(trace).filter(deletes)).toHaveLength(1);
});

/** The texts that lie on the tinted band. */
function shadedIn(svg) {
  const [, top, height] = svg.match(/<rect y="([\d.]+)" width="\d+" height="([\d.]+)"/).map(Number);
  return [...svg.matchAll(/<text x="[^"]*" y="([\d.]+)"[^>]*>([^<]*)/g)]
    .filter(([, y]) => y > top && y < top + height)
    .map((match) => match[2]);
}

test.each([
  ["outbox-no-dedup", 2, ["#2 effect", "N = 2"], "the second effect"],
  ["mark-first", 1, ["mark if new → done"], "done is recorded, with no effect"],
  [
    "outbox-dedup",
    2,
    ["#2 receipt and effect: no change", "N = 1"],
    "the warehouse does not act again",
  ],
  ["outbox-dedup", 1, ["receipt and effect", "N = 1"], "the only effect"],
])("%s at boundary %i shades its deciding step", async (name, boundary, shaded, words) => {
  const trace = await traceOf(name, boundary);
  expect(shadedIn(diagram(trace))).toEqual(shaded);
  expect(textsOf(diagram(trace)).at(-1)).toBe(`Shaded: ${words}`);
  expect(diagram(trace, { ending: false })).not.toContain("Shaded");
});

test("an expiry is drawn, as a transaction of its own or inside a handler's", async () => {
  const steps = [{ action: "lost-reply", request: 1 }, { action: "receipt-expiry" }];
  const { trace } = await replay("outbox-dedup", scheduleWith("outbox-dedup", steps));
  expect(textsOf(diagram(trace))).toContain("expiry: delete receipts");

  const byAge = (result) => {
    const operation = { op: "delete", table: "receipts", where: { stored: { below: 5 } } };
    const handled = eventsOf(trace, "transaction").find(({ request }) => request);
    return { ...trace, events: [{ ...handled, statements: [{ operation, result }] }] };
  };
  expect(textsOf(diagram(byAge(1)))).toContain("expiry: deletes 1 row in receipts");
  expect(diagram(byAge(0))).not.toContain("expiry");
});

test("of several intents, the record of the one that is lost is shaded", () => {
  const mark = (name, statuses) => ({
    kind: "transaction",
    side: "orchestrator",
    worker: 1,
    name,
    committed: true,
    statements: [{ operation: { op: "update", table: "outbox" }, result: 1 }],
    statuses,
  });
  const events = [
    mark("first", { a: "done", b: "pending" }),
    { ...mark("effect"), side: "warehouse", effects: 1, counts: { a: 0, b: 1 } },
    mark("second", { a: "done", b: "done" }),
  ];
  const trace = { protocol: "queue", workers: 1, intents: ["a", "b"], events };
  expect(shadedIn(diagram(trace, { ending: "lost" }))).toEqual(["first → a done, b pending"]);
});

test("a lost part is shaded where the sender's own word for success is recorded", async () => {
  const { sender, receiver } = resolveProtocol("outbox-dedup");
  function* pass(job) {
    yield* transaction("record", () => recordIntent(job));
    yield* transaction("mark", () => outbox.update({}, { status: "sent" }));
    yield* transaction("tidy up", () => outbox.update({}, { parameters: "{}" }));
    return "finished";
  }
  const protocol = { name: "eager", sender: { ...sender, pass, done: "sent" }, receiver };
  const svg = diagram(await traceOf(protocol, []));
  expect(shadedIn(svg)).toEqual(["mark → sent"]);
  expect(textsOf(svg).at(-1)).toBe("Shaded: sent is recorded, with no effect");
});
