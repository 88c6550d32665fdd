import { expect, test } from "vitest";
import { run } from "../index.ts";
import { playOf } from "../playground/testing/steps.ts";
import { diagram } from "./diagram/diagram.ts";
import { story } from "./story.ts";

const toldOf = (trace, name) => story(trace).find((sentence) => sentence.includes(name));

test.each([
  ["a crash", "t1s1h1c1e"],
  ["a timeout", "t1s1h1p1e"],
  ["the death of a handler", "t1s1h1x1e"],
  ["a crash, in steps", "t1s1h1c1jtO1"],
])("an expiry just after %s is still an expiry", (_, steps) => {
  const { trace } = playOf("outbox-dedup", steps);
  expect(diagram(trace)).toContain("expiry: delete receipts");
  expect(toldOf(trace, "delete receipts")).toMatch(/^As time passes, the warehouse commits/);
});

test("what runs after a crash is no expiry, in the model or on a database", async () => {
  const live = await run("outbox-lease", 2, { store: "memory" });
  for (const { trace } of [live, playOf("outbox-lease", "t1s1h1c1")]) {
    expect(diagram(trace)).not.toContain("expiry");
    expect(toldOf(trace, "free lease")).toMatch(/^After the crash, the orchestrator commits/);
  }
});

test("what runs after a timeout stays that, even if it has to wait for a lock", () => {
  const { trace } = playOf("outbox-lease", "t1s1h1imO1p1tO1tO2");
  expect(story(trace).at(-1)).toMatch(/^After the timeout, the orchestrator/);
  expect(diagram(trace).match(/expiry: /g)).toHaveLength(1);
});

test.each([
  ["outbox-lease", "t1s1h1c1", "The orchestrator commits “free lease”."],
  ["outbox-dedup", "t1s1h1c1e", "The warehouse commits “delete receipts”."],
])("a trace of %s from 0.1.0 names no cause, and none is guessed", (name, steps, sentence) => {
  const { trace } = playOf(name, steps);
  const stored = { ...trace, events: trace.events.map(({ cause: _, ...event }) => event) };
  expect(story(stored).join(" ")).toContain(sentence);
  expect(diagram(stored)).toContain(sentence.match(/“(.*)”/)[1]);
  expect(diagram(stored)).not.toContain("expiry");
});
