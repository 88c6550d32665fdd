import { describe, expect, it } from "vitest";
import {
  eventsOf,
  inject,
  modelSchedule,
  realFaults,
  replay,
  resolveProtocol,
} from "../../index.ts";
import { schemasOn } from "../../multi-process/processes/testing/leftovers.ts";
import { useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";

const injectAll = (protocol, options) =>
  Promise.all(realFaults.map((fault) => inject(protocol, fault, options)));
const modelled = (protocol, fault) =>
  replay(protocol, modelSchedule(protocol, fault), { store: "memory" });

describe("real faults", () => {
  // In the order: socket closed, request held, warehouse killed, two relays, receipt expired.
  it.each([
    ["outbox-dedup", [1, 1, 1, 1, 2]],
    ["outbox-no-dedup", [2, 2, 1, 2, 2]],
    ["outbox-fresh-key", [2, 2, 1, 2, 2]],
    ["outbox-receipt-first", [1, 1, 0, 1, 2]],
    ["reconcile-dedup", [1, 1, 1, 1, 2]],
  ])("leave %s with N = %j, as the model does", async (protocol, values) => {
    const models = await Promise.all(realFaults.map((fault) => modelled(protocol, fault)));
    for (const results of [await injectAll(protocol), models]) {
      expect(results.map(({ effects, status }) => [effects, status])).toEqual(
        values.map((n) => [n, "done"]),
      );
    }
  });

  it("happen on the wire, and the same way each time", async () => {
    const [first, second] = [await injectAll("outbox-dedup"), await injectAll("outbox-dedup")];
    expect(first.map(({ wire }) => wire)).toEqual([
      ["ECONNRESET", 201],
      [504, 201],
      ["ECONNRESET", 201],
      [201, 409],
      ["ECONNRESET", 201],
    ]);
    expect(second).toEqual(first);
  });

  it("undo the receipt with the effect when the warehouse is killed, and leave no claim", async () => {
    const { trace } = await inject("outbox-dedup", "warehouse-killed");
    expect(eventsOf(trace, "receiver-crash")).toEqual([
      { kind: "receiver-crash", request: 1, signal: "SIGKILL" },
    ]);
    expect(eventsOf(trace, "reply").map(({ body }) => body.status)).toEqual(["applied"]);
  });

  it("refuse an unknown fault, and a protocol that cannot cross to the service", async () => {
    const own = { ...resolveProtocol("outbox-dedup"), name: "mine" };
    await expect(inject("outbox-dedup", "socket-close")).rejects.toThrow('"socket-closed"?');
    await expect(inject(own, "two-relays")).rejects.toThrow("Only the built-in protocols");
    await expect(inject("outbox-epoch", "receipt-expired")).rejects.toThrow("closes no epoch");
  });
});

describeWithServer("real faults", (server) => {
  it("end as they do on SQLite, and leave no schema", async () => {
    useHost({ postgresUrl: server.url });
    const results = await injectAll("outbox-dedup", { store: "postgres" });
    expect(results.map(({ effects }) => effects)).toEqual([1, 1, 1, 1, 2]);
    expect(await schemasOn(server.url)).toEqual([]);
  });
});
