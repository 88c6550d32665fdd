import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { boundaries, eventsOf, resolveProtocol, run } from "../../index.ts";
import { scratchDir, useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";
import { isAlive, schemasOn } from "../processes/testing/leftovers.ts";
import { diarist } from "../processes/testing/own-protocols.ts";

const module = new URL("../processes/testing/own-protocols.ts", import.meta.url);

/** The case as an exception leaves it, with a signal on each crash. */
async function expectedOf(protocol, cuts, options = {}) {
  const { trace, rows } = await run(protocol, cuts, { ...options, store: "memory" });
  const events = trace.events.map((it) =>
    it.kind === "crash" ? { ...it, signal: "SIGKILL" } : it,
  );
  return { trace: { ...trace, events }, rows };
}

describe("interrupt: kill", () => {
  it.each([
    ["mark-first", [1, 0, 1, 1, 1]],
    ["outbox-no-dedup", [1, 1, 2, 2, 1]],
    ["outbox-dedup", [1, 1, 1, 1, 1]],
  ])("gives %s the values and traces of an exception", async (protocol, values) => {
    const results = await Promise.all(
      boundaries.map((cut) => run(protocol, cut, { interrupt: "kill" })),
    );
    expect(results.map(({ effects }) => effects)).toEqual(values);
    for (const [cut, { trace, rows }] of results.entries()) {
      expect({ trace, rows }).toEqual(await expectedOf(protocol, cut));
    }
  });

  it.each([
    ["outbox-no-dedup", [2, 3, 2], {}, 4],
    ["outbox-no-dedup", [4, 2], {}, 1],
    ["outbox-dedup", [0], { resubmit: false }, 0],
    ["outbox-fresh-key", [2, 2], {}, 3],
    ["outbox-lease", [1], {}, 1],
  ])("carries %s through %j %j", async (protocol, cuts, options, n) => {
    const { effects, trace } = await run(protocol, cuts, { ...options, interrupt: "kill" });
    expect(effects).toBe(n);
    expect(trace).toEqual((await expectedOf(protocol, cuts, options)).trace);
  });

  it("runs each pass of a reader's protocol in a new process, and leaves none", async () => {
    const diary = join(scratchDir(), "diary");
    process.env.DIARY = diary;
    const { effects } = await run(diarist, [2, 2], { interrupt: "kill", module });
    const lines = readFileSync(diary, "utf8").trim().split("\n");
    const pids = lines.filter((line) => line !== "finally").map(Number);
    expect(effects).toBe(3);
    expect(new Set([...pids, process.pid]).size).toBe(4);
    // Only the last pass, which was not killed, got to its `finally`.
    expect(lines.indexOf("finally")).toBe(3);
    expect(pids.filter(isAlive)).toEqual([]);
  });

  it.each([
    ["thrower", "The pass went wrong."],
    ["quitter", "The sender-process ended with exit code 7."],
    ["absentee", "must export one protocol named absentee, not 0"],
  ])("reports what went wrong in the process of %s", async (name, message) => {
    const running = run({ ...diarist, name }, 2, { interrupt: "kill", module });
    await expect(running).rejects.toThrow(message);
  });

  it("refuses what another process cannot reach", async () => {
    const kill = (protocol, options) => run(protocol, 2, { interrupt: "kill", ...options });
    const impostor = { ...resolveProtocol("outbox-no-dedup"), name: "outbox-dedup" };
    const broken = join(scratchDir(), "broken.ts");
    writeFileSync(broken, "export const = ;");
    await expect(kill(impostor)).rejects.toThrow("Export it from a file");
    await expect(kill(impostor, { module: "nowhere.ts" })).rejects.toThrow("no file nowhere.ts");
    await expect(kill(impostor, { module: broken })).rejects.toThrow(`Cannot load ${broken}`);
    await expect(kill("mark-first", { store: "memory" })).rejects.toThrow("The memory store lives");
    await expect(kill("mark-first", { store: "postgres" })).rejects.toThrow("--postgres-url");
    await expect(kill("mark-first", { interrupt: "kil" })).rejects.toThrow('Did you mean "kill"');
  });
});

describeWithServer("interrupt: kill", (server) => {
  it("recovers from the server alone, and leaves no schema", async () => {
    useHost({ postgresUrl: server.url });
    const options = { interrupt: "kill", store: "postgres" };
    const { effects, trace } = await run("outbox-no-dedup", [2, 3], options);
    expect(effects).toBe(3);
    expect(eventsOf(trace, "crash").map(({ signal }) => signal)).toEqual(["SIGKILL", "SIGKILL"]);
    expect(await schemasOn(server.url)).toEqual([]);
  });
});
