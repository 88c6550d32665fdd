import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";
import { schemasOn } from "../processes/testing/leftovers.ts";
import { countRows } from "../service/testing/requests.ts";
import { audit } from "./audit.ts";
import { outcomeOf } from "./outcome.ts";
import { killsAtWork } from "./rounds.ts";
import { soak } from "./soak.ts";

const small = { intents: 300, kills: 4, relays: 2, dropPercent: 10 };

describe("a small soak", () => {
  it("leaves outbox-dedup right and the control duplicated", async () => {
    useHost();
    const [subject, control] = await Promise.all([
      soak("outbox-dedup", small),
      soak("outbox-no-dedup", small),
    ]);
    expect(subject).toMatchObject({ right: 300, lost: 0, duplicated: 0, unfinished: 0 });
    expect(killsAtWork(subject)).toBe(4);
    expect(subject.droppedReplies).toBeGreaterThan(0);
    expect(control.effects).toBeGreaterThanOrEqual(300 + control.droppedReplies);
    expect(countRows({ file: join(control.dir, "warehouse.sqlite") }, "effects")).toBe(
      control.effects,
    );
    expect(outcomeOf(subject, control).outcome).toBe("passed");
  });

  it("catches a broken protocol", async () => {
    const result = await soak("outbox-fresh-key", { ...small, intents: 100, kills: 0 });
    expect(outcomeOf(result, result)).toMatchObject({ outcome: "failed" });
    expect(result.duplicated).toBeGreaterThan(0);
  });

  it("stops at its time limit, and claims nothing", async () => {
    const result = await soak("outbox-dedup", { intents: 100_000, relays: 1, maxSeconds: 1 });
    expect(result).toMatchObject({ timedOut: true, lost: 0 });
    expect(result.unfinished).toBeGreaterThan(0);
    expect(outcomeOf(result, result).outcome).toBe("incomplete");
  });

  it.each([
    ["outbox-dedup", { intents: 100 }, "200 kills need at least 4000 intents"],
    ["outbox-dedup", { dropPercent: 100 }, "from 0 to 90"],
    ["mark-first", {}, "supports only outbox senders"],
  ])("refuses %s with %j", (protocol, options, message) =>
    expect(soak(protocol, options)).rejects.toThrow(message),
  );
});

describeWithServer("a small soak", (server) => {
  it("leaves outbox-dedup right, and no schema", async () => {
    useHost({ postgresUrl: server.url });
    const result = await soak("outbox-dedup", { ...small, store: "postgres" });
    expect([result.right, result.effects, killsAtWork(result)]).toEqual([300, 300, 4]);
    expect(await schemasOn(server.url)).toEqual([]);
  });
});

it("audits each intent by its row and its effects", () => {
  const outbox = ["right", "lost", "thrice"].map((intent) => ({ intent, status: "done" }));
  outbox.push({ intent: "pending", status: "pending" });
  const effects = ["right", "thrice", "thrice", "thrice", "pending"].map((intent) => ({
    intent,
    tenant: intent === "pending" ? "other" : "t",
    parameters: "{}",
  }));
  const ids = ["right", "lost", "thrice", "pending", "vanished"];
  const intents = ids.map((id) => ({ id, tenant: "t", parameters: {} }));
  expect(
    audit(resolveProtocol("outbox-dedup"), intents, {
      orchestrator: { outbox },
      warehouse: { effects },
    }),
  ).toEqual({
    right: 1,
    lost: 1,
    duplicated: 1,
    unfinished: 2,
    effects: 5,
    wrongEffects: 1,
    largestN: 3,
  });
});

it.each([
  [{}, {}, "passed"],
  [{ lost: 1 }, {}, "failed"],
  [{ wrongEffects: 1 }, {}, "failed"],
  [{ duplicated: 1, timedOut: true }, {}, "failed"],
  [{ unfinished: 1 }, {}, "failed"],
  [{}, { duplicated: 0 }, "failed"],
  [{}, { timedOut: true }, "incomplete"],
  [{ kills: [{ activity: "idle" }] }, {}, "incomplete"],
])("judges %j beside a control with %j as %s", (subject, control, outcome) => {
  const clean = { lost: 0, duplicated: 0, unfinished: 0, settings: { kills: 1 } };
  const base = { ...clean, kills: [{ activity: "in a call" }] };
  const verdict = outcomeOf({ ...base, ...subject }, { ...base, duplicated: 9, ...control });
  expect(verdict.outcome).toBe(outcome);
});
