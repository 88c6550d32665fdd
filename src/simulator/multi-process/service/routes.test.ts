import { globalAgent } from "node:http";
import { describe, expect, it, vi } from "vitest";
import { callWarehouse } from "./client.ts";
import { transcribe } from "./curl.ts";
import { exchange } from "./http.ts";
import { withService } from "./serve.ts";
import { startService } from "./server.ts";
import { countRows, lookup, reservation, send, sendRaw } from "./testing/requests.ts";

const keyed = (key) => reservation({ headers: { "Idempotency-Key": key } });
const request = { kind: "reserve", tenant: "tenantA", key: "k", intent: "i" };
const parameters = { part: "bearing", quantity: 1 };

describe("the contract", () => {
  it("replays, refuses other parameters, and keeps tenants apart", () =>
    withService({}, async (service) => {
      const first = await send(service, reservation());
      const again = await send(service, reservation({ body: '{"quantity":1, "part":"bearing"}' }));
      const changed = await send(service, reservation({ body: '{"part":"bearing","quantity":2}' }));
      const other = await send(
        service,
        reservation({ headers: { Authorization: "bearer demo-B" } }),
      );
      const seen = [first, again, other].map(({ status, headers, body }) => [
        status,
        headers["idempotent-replayed"],
        body.reservation,
      ]);
      expect(seen).toEqual([
        [201, undefined, "R-1"],
        [201, "true", "R-1"],
        [201, undefined, "R-2"],
      ]);
      expect(changed.status).toBe(422);
      expect(countRows(service, "effects")).toBe(2);
    }));

  it("carries every reply, and an unusual key, to a sender and back", () =>
    withService({}, async ({ port }) => {
      const key = ` a"b\\c+&?#%/..`.padEnd(255, "x");
      const call = async (kind, quantity) => {
        const changes = { kind, key, parameters: { ...parameters, quantity } };
        return (await callWarehouse(port, { ...request, ...changes })).reply;
      };
      expect(await call("lookup", 1)).toEqual({ status: "absent" });
      expect(await call("reserve", 1)).toEqual({ status: "applied", result: "R-1" });
      expect(await call("reserve", 1)).toEqual({ status: "deduplicated", result: "R-1" });
      expect(await call("lookup", 1)).toEqual({ status: "committed", result: "R-1" });
      expect(await call("reserve", 2)).toEqual({ status: "mismatch" });
      expect(await call("lookup", 2)).toEqual({ status: "mismatch" });
    }));

  it("looks a receipt up by its key alone, for its own tenant only", () =>
    withService({}, async (service) => {
      await send(service, reservation());
      const stranger = { ...lookup("key=k"), headers: { Authorization: "Bearer demo-B" } };
      expect((await send(service, lookup("key=k"))).body).toEqual({ reservation: "R-1" });
      expect((await send(service, stranger)).status).toBe(404);
    }));

  it.each([
    ["reserve42", '"reserve42"'],
    ["0042", '"0042"'],
    ["a;b=1, c", '"a;b=1, c"'],
    ['a"b\\', '"a\\"b\\\\"'],
  ])("takes %s and %s for the same key, in lookups too", (bare, quoted) =>
    withService({}, async (service) => {
      expect((await send(service, keyed(bare))).status).toBe(201);
      expect((await send(service, keyed(quoted))).headers["idempotent-replayed"]).toBe("true");
      for (const key of [bare, quoted]) {
        const found = await send(service, lookup(new URLSearchParams({ key })));
        expect(found.body).toEqual({ reservation: "R-1" });
      }
      expect(countRows(service, "effects")).toBe(1);
    }),
  );

  it("keeps a sender's key that has quotes of its own apart from the one without", () =>
    withService({}, async ({ port }) => {
      const call = async (kind, key) =>
        (await callWarehouse(port, { ...request, kind, key, parameters })).reply.status;
      await call("reserve", '"a"');
      expect(await call("lookup", '"a"')).toBe("committed");
      expect(await call("lookup", "a")).toBe("absent");
    }));

  it("answers HEAD as it does GET, without the body", () =>
    withService({}, async (service) => {
      await send(service, reservation());
      for (const path of ["/", "/receipts?key=k", "/receipts?key=other"]) {
        const { status, headers } = await send(service, { ...lookup(""), path });
        const { head, body } = await exchange(service.port, {
          ...lookup(""),
          path,
          method: "HEAD",
        });
        expect([head.statusCode, body]).toEqual([status, ""]);
        expect(head.headers["content-length"]).toBe(headers["content-length"]);
      }
    }));

  it("is called without the global agent, which may lead to a proxy", () =>
    withService({}, async (service) => {
      const viaGlobal = vi.spyOn(globalAgent, "addRequest");
      expect((await send(service, reservation())).status).toBe(201);
      expect(viaGlobal).not.toHaveBeenCalled();
    }));

  it("answers 409 while a key's request runs, which a sender takes as unknown", () =>
    withService({}, async (service) => {
      const slow = await transcribe(service.port, reservation(), async () => {
        const call = await callWarehouse(service.port, { ...request, parameters });
        expect(call).toEqual({ wire: 409, reply: { status: "unknown" } });
        expect((await send(service, lookup("key=k"))).status).toBe(409);
        expect(countRows(service, "receipts")).toBe(0);
        expect((await send(service, keyed('"another"'))).status).toBe(201);
      });
      expect(slow.status).toBe(201);
    }));

  it("frees the key of a caller that hangs up", async () => {
    const onError = vi.fn();
    await withService({ onError }, async (service) => {
      const abandoned = transcribe(service.port, reservation(), () =>
        Promise.reject(new Error("gone")),
      );
      await expect(abandoned).rejects.toThrow("gone");
      await expect.poll(async () => (await send(service, reservation())).status).toBe(201);
    });
    expect(onError).not.toHaveBeenCalled();
  });

  it("applies every request as the control, overlapping ones too", () =>
    withService({ dedup: false }, async (service) => {
      await transcribe(service.port, reservation(), () => send(service, reservation()));
      expect(countRows(service, "effects")).toBe(2);
      expect((await send(service, lookup("key=k"))).status).toBe(501);
    }));

  it("calls the outcome unknown when the database fails", async () => {
    const [failure, onError] = [new Error("disk full"), vi.fn()];
    const backend = { receiptSeconds: 1, handle: () => Promise.reject(failure) };
    const { port, close } = await startService(backend, 0, onError);
    const call = await callWarehouse(port, { ...request, parameters }).finally(close);
    expect(call).toEqual({ wire: 500, reply: undefined });
    expect(onError).toHaveBeenCalledWith(failure);
  });
});

describe("a bad request", () => {
  const withHeaders = (headers) => reservation({ headers });
  const withBody = (body) => reservation({ body });
  const large = JSON.stringify({ part: "x".repeat(4096), quantity: 1 });

  it.each([
    ["no key", keyed(undefined), 400, "key-missing"],
    ["a key with one quote", keyed('"k'), 400, "key-invalid"],
    ["two bare keys", keyed(["a", "b"]), 400, "key-invalid"],
    ["an empty bare key", keyed(""), 400, "key-invalid"],
    ["an empty key", keyed('""'), 400, "key-invalid"],
    ["two keys", keyed(['"a"', '"b"']), 400, "key-invalid"],
    ["a key of 256 characters", keyed(`"${"k".repeat(256)}"`), 400, "key-invalid"],
    ["a key that is not ASCII", keyed('"é"'), 400, "key-invalid"],
    ["a lookup of nothing", lookup(""), 400, "key-missing"],
    ["a lookup of NUL", lookup("key=%00"), 400, "key-invalid"],
    ["no token", withHeaders({ Authorization: undefined }), 401, "unauthorised"],
    ["a foreign token", withHeaders({ Authorization: "Bearer abc" }), 401, "unauthorised"],
    ["a form", withHeaders({ "Content-Type": "text/plain" }), 415, "not-json"],
    ["broken JSON", withBody("{"), 400, "parameters-invalid"],
    ["null", withBody("null"), 400, "parameters-invalid"],
    ["half a part", withBody('{"part":"a","quantity":0.5}'), 400, "parameters-invalid"],
    ["a stray property", withBody('{"part":"a","quantity":1,"x":1}'), 400, "parameters-invalid"],
    [
      "Latin-1",
      withBody(Buffer.from('{"part":"é","quantity":1}', "latin1")),
      400,
      "parameters-invalid",
    ],
    ["a large body", withBody(large), 413, "body-too-large"],
    [
      "a large stream",
      { ...withHeaders({ "Transfer-Encoding": "chunked" }), body: large },
      413,
      "body-too-large",
    ],
    ["large headers", withHeaders({ Padding: "x".repeat(20_000) }), 431, "headers-too-large"],
    ["an odd Expect", withHeaders({ Expect: "miracles" }), 417, "expectation-failed"],
    ["another host's name", withHeaders({ Host: "warehouse.test" }), 421, "wrong-host"],
    ["another method", reservation({ method: "PUT" }), 405, "wrong-method"],
    ["another path", reservation({ path: "//" }), 404, "no-such-path"],
  ])("with %s gets problem details and changes nothing", (_name, bad, status, type) =>
    withService({}, async (service) => {
      expect(await send(service, bad)).toMatchObject({
        status,
        headers: { "content-type": "application/problem+json" },
        body: { type: `/#${type}`, status, title: expect.any(String), detail: expect.any(String) },
      });
      expect(countRows(service, "effects")).toBe(0);
      expect((await exchange(service.port, reservation())).head.statusCode).toBe(201);
    }),
  );

  it.each(["hello\r\n\r\n", "GET / HTTP/1.1\r\n\r\n", "CONNECT localhost:1 HTTP/1.1\r\n\r\n"])(
    "of the bytes %j gets problem details",
    (bytes) =>
      withService({}, async (service) => {
        expect(await sendRaw(service, bytes)).toMatch(/^HTTP\/1.1 4.*application\/problem\+json/s);
      }),
  );
});
