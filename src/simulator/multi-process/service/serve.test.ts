import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterEach, describe, expect, it, vi } from "vitest";
import { scratchDir, useHost } from "../../testing/host.ts";
import { withService } from "./serve.ts";
import { countRows, lookup, reservation, send } from "./testing/requests.ts";

const reserve = async (service, key = "k") => {
  const request = reservation({ headers: { "Idempotency-Key": `"${key}"` } });
  return (await send(service, request)).body.reservation;
};

describe("a receipt", () => {
  afterEach(() => vi.useRealTimers());
  const setClock = (seconds) => vi.setSystemTime(seconds * 1000);

  it("lives as long as the service says, counted from its own first request", () =>
    withService({ receiptSeconds: 60 }, async (service) => {
      const policy = await send(service, { method: "GET", path: "/", headers: {} });
      expect(policy.body.receiptSeconds).toBe(60);
      setClock(0);
      await reserve(service, "old");
      setClock(60);
      expect([await reserve(service, "old"), await reserve(service, "new")]).toEqual([
        "R-1",
        "R-2",
      ]);
      setClock(61);
      expect((await send(service, lookup("key=old"))).status).toBe(404);
      expect([await reserve(service, "old"), await reserve(service, "new")]).toEqual([
        "R-3",
        "R-2",
      ]);
    }));

  it("outlives a restart, and is swept away once it has expired", async () => {
    const options = { db: join(scratchDir(), "warehouse.sqlite"), receiptSeconds: 60 };
    setClock(0);
    await withService(options, reserve);
    expect(await withService(options, reserve)).toBe("R-1");
    setClock(61);
    await withService(options, async (service) => {
      const tables = ["receipts", "receipt_expiries", "effects"];
      expect(tables.map((table) => countRows(service, table))).toEqual([0, 0, 1]);
    });
  });
});

describe("the service", () => {
  it("keeps its file with a build's runs, under a name that is the same each time", async () => {
    const { runsDir } = useHost();
    const file = await withService({}, async (service) => service.file);
    expect(file).toBe(join(runsDir, "service", "warehouse.sqlite"));
  });

  it("leaves neither its port nor its temporary file, also after a failure", async () => {
    const seen = {};
    const failing = withService({}, async (service) => {
      Object.assign(seen, service);
      await reserve(service);
      throw new Error("Failed on purpose.");
    });
    await expect(failing).rejects.toThrow("on purpose");
    expect(existsSync(dirname(seen.file))).toBe(false);
    expect(await withService({ port: seen.port }, async ({ port }) => port)).toBe(seen.port);
  });

  it("says so when its port is taken", () =>
    withService({}, ({ port }) =>
      expect(withService({ port }, reserve)).rejects.toThrow(`port ${port}: it is in use`),
    ));

  it.each([
    ["a text file", "mine", (file) => writeFileSync(file, "notes")],
    ["another database", "mine", (file) => new Sqlite(file).exec("CREATE TABLE t (a)").close()],
    ["a file named like its journal", "mine-journal", (file) => writeFileSync(file, "notes")],
  ])("leaves %s as it is", async (_what, name, create) => {
    const dir = scratchDir();
    create(join(dir, name));
    const before = readFileSync(join(dir, name));
    await expect(withService({ db: join(dir, "mine") }, reserve)).rejects.toThrow(
      "did not make it",
    );
    expect(readdirSync(dir)).toEqual([name]);
    expect(readFileSync(join(dir, name))).toEqual(before);
  });
});
