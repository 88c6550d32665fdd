import { readdirSync, readFileSync } from "node:fs";
import net from "node:net";
import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { chapters } from "./chapters.ts";
import { requestMaker } from "./endpoint/requests.ts";
import { describeResult, probe } from "./index.ts";
import { loopbackUrl } from "./loopback.ts";
import { commit, endpoint } from "./testing/endpoints.ts";

const url = "http://127.0.0.1:1/";
afterEach(() => vi.restoreAllMocks());

/** The error of a run in which no connection can be made, and none may be tried. */
async function refusal(options) {
  const connect = vi.spyOn(net.Socket.prototype, "connect").mockImplementation(() => {
    throw new Error("A connection was tried.");
  });
  const error = await probe({ count: () => 0, ...options }).catch((error) => error);
  expect(connect).not.toHaveBeenCalled();
  expect(error.name).toBe("UsageError");
  expect(error.message).not.toContain("s3cret");
  return error.message;
}

test.each([
  "http://shop.invalid/",
  "http://127.0.0.1.shop.invalid/",
  "http://localhost.shop.invalid/",
  "http://127.0.0.1:s3cret@shop.invalid/",
  "http://{key}.invalid/",
])("%s is refused before any connection", async (url) => {
  expect(await refusal({ url })).toContain("must be on this machine");
  expect(await refusal({ url, client: async () => {} })).toContain("must be on this machine");
});

test("loopback is accepted under each of its names", () => {
  const hosts = ["127.0.0.1", "127.1", "LOCALHOST", "[::1]", "127.0.0.2"];
  expect(hosts.map((host) => loopbackUrl(`http://${host}:3000/`).port)).toEqual(
    hosts.map(() => "3000"),
  );
});

test.each([
  [{ url: "localhost:3000/s3cret" }, "such as http://127.0.0.1:3000"],
  [{ url: "https://localhost/" }, "such as http://127.0.0.1:3000"],
  [{ url: "http://me:s3cret%@localhost/" }, "write % as %25"],
  [{ url: "http://localhost:{port}/" }, "needs --server"],
  [{ count: undefined }, "Give --url"],
  [{ url, count: undefined }, "--url needs --count"],
  [{ url, count: " " }, "not empty"],
  [{ url, headers: [] }, 'Did you mean "header"?'],
  [{ url, header: ["A: b", "Bearer s3cret"] }, "--header number 2"],
  [{ url, header: ["A: s3cret\r\nB: c"] }, "must be one line"],
  [{ url, header: ["Idempotency-Key: s3cret"] }, "put {key} in it"],
  [{ url, header: { A: "s3cret" }, otherHeader: ["a: s3cret"] }, "must differ"],
  [{ url, data: "{token:s3cret}" }, "--data is not JSON"],
  [{ url, data: '{"a":1,"b":2}', otherData: '{"b":2, "a":1}' }, "must differ"],
  [{ url, data: '"{key}"', otherData: "1" }, "in both"],
  [{ url, data: "1", client: "true" }, "cannot go with --client"],
  [{ url, database: "postgres://me:s3cret@localhost/" }, "needs --server or --client"],
  [{ url, mcp: "charge", data: "[1]" }, "a JSON object"],
  [{ url, mcp: "a\r\nb" }, "the name of a tool"],
  [{ url, only: "db-kill" }, '"db-kill" needs --database'],
  [{ url, only: "hangup" }, 'Did you mean "hang-up"?'],
  [{ url, only: "kill" }, '"kill" needs --server'],
  [{ url, timeout: Number.NaN }, "--timeout must be"],
])("%j is refused", async (options, message) => {
  expect(await refusal(options)).toContain(message);
});

test("the key goes where {key} stands, and otherwise into the header", () => {
  const made = (address, options) => requestMaker(address, options)("k1", "usual");
  expect(made(url, {}).headers).toEqual({ "idempotency-key": "k1" });
  expect(made(url, { header: ['Idempotency-Key: "{key}"'] }).headers).toEqual({
    "idempotency-key": '"k1"',
  });
  const inPath = made(`${url}pay/{key}`, { method: "put" });
  expect([inPath.method, inPath.url.pathname, inPath.headers]).toEqual(["PUT", "/pay/k1", {}]);
});

test("nothing that was sent or answered is printed", async () => {
  const secrets = {
    url: "http://me:s3cret@localhost:{port}/s3cret?token=s3cret",
    header: { "X-Token": "s3cret" },
    data: '{"token":"s3cret"}',
    only: "repeat",
  };
  const echo = (status) => (call) => {
    call.response.statusCode = status;
    call.response.statusMessage = "s3cret";
    commit({ ...call, key: Symbol() });
    return JSON.stringify([call.request.url, call.request.headers, call.body]);
  };
  const result = await probe(endpoint(echo(201), secrets));
  expect(result.verdict).toBe("violation");
  expect(describeResult(result) + JSON.stringify(result)).not.toContain("s3cret");

  const error = await probe(endpoint(echo(400), secrets)).catch((error) => error);
  expect(inspect(error, { showHidden: true })).not.toContain("s3cret");
  expect(error.message).toContain("add --log");
});

test("every chapter that the probe names is in the report", () => {
  const folder = new URL("../../chapters/", import.meta.url);
  const titles = readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => /^# (.*?)(?: \{.*\})?$/m.exec(readFileSync(new URL(name, folder), "utf8"))?.[1]);
  expect(titles).toEqual(expect.arrayContaining(Object.values(chapters)));
});
