import { expect, test } from "vitest";
import { explore } from "../model/explorer/explore.ts";
import { resolveProtocol } from "../protocols/catalog.ts";
import { findFailure } from "./find-failure.ts";

const protocol = resolveProtocol("outbox-dedup");
const patient = { signal: new AbortController().signal, onProgress() {} };

test("it gives the explorer's verdict", async () => {
  const { verdict, summary } = await findFailure(protocol, {}, patient);
  expect(verdict).toEqual(await explore(protocol));
  expect(summary).toContain("can fail: duplicate");
});

test("a protocol holds only within stated bounds", async () => {
  const { summary, conditions } = await findFailure(
    protocol,
    { faults: ["crash"], budget: 1 },
    patient,
  );
  expect([summary, ...conditions].join(" ")).toMatch(
    /holds within these bounds.*2 workers, up to 1 fault from crash.*READ COMMITTED/,
  );
});

test("at its limit it has no verdict", async () => {
  expect(await findFailure(protocol, { faults: [], maxStates: 3 }, patient)).toEqual({
    summary: expect.stringMatching(/^The search stopped at its limit of 3 states/),
  });
});

test("at its limit it gives its advice once", async () => {
  const { summary } = await findFailure(protocol, { faults: [], maxStates: 3 }, patient);
  expect(summary.match(/Fewer workers/g)).toHaveLength(1);
  expect(summary).not.toContain("--max-states");
});

test("it reports progress, and can be cancelled between slices", async () => {
  const controller = new AbortController();
  const watcher = { signal: controller.signal, onProgress: () => controller.abort() };
  expect(await findFailure(protocol, { workers: 8 }, watcher)).toEqual({
    summary: "The search was cancelled, so it has no verdict.",
  });
});
