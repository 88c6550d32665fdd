// What the probe's own endpoint can judge, and where it must ask for the real one.
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { describeResult, probe } from "../index.ts";
import { commit, endpoint, findings, outcomes, passed } from "../testing/endpoints.ts";

const isOk = (url, init) =>
  fetch(url, init).then(
    ({ ok }) => ok,
    () => false,
  );
const keyed = (key, body = "{}") => ({ method: "POST", headers: { "Idempotency-Key": key }, body });
const between = (design, options) => endpoint(design, { data: undefined, ...options });

/** These clients never give up on a reply, so the probe holds one for a share of its timeout. */
const everyTrial = (client) => probe({ client, timeout: 10 });

/** A client that claims success if `attempt` gives true. */
const clientOf = (attempt) => async (given) => {
  if (!(await attempt(given))) throw new Error("failed");
};

describe.concurrent("a client that looks up", () => {
  const looksUp = clientOf(
    async ({ url, intent }) => (await isOk(url, keyed(intent))) || isOk(`${url}/${intent}`),
  );

  test.each(["lost-request", "504-before"])("is not called lost in %s", async (only) => {
    await expect(probe({ client: looksUp, only })).rejects.toThrow(
      /with --url.*2\. GET, a read\. The endpoint gave 200 OK/s,
    );
  });

  test("is not called a duplicate for a made-up answer, or for a lookup by POST", async () => {
    const checksFirst = clientOf(async ({ url }) => {
      const { found } = await (await fetch(url)).json();
      return found || isOk(url, { method: "POST" });
    });
    const searches = clientOf(
      async ({ url, intent }) =>
        (await isOk(url, keyed(intent))) || isOk(`${url}/search`, { method: "POST" }),
    );
    for (const client of [checksFirst, searches]) {
      await expect(probe({ client, only: "lost-reply" })).rejects.toThrow("with --url");
    }
  });

  test.each([
    [404, {}],
    [200, { "lost-request": "lost" }],
  ])("is judged by an endpoint that gives %i for a missing charge", async (status, expected) => {
    const design = (call) => (call.request.method === "GET" ? status : commit(call));
    const result = await probe(
      between(design, { client: looksUp, only: "lost-request", timeout: 3 }),
    );
    expect(findings(result)).toEqual(expected);
  });

  test("is still caught if the read cannot be the cause", async () => {
    const readsFirst = ({ url, intent }) => isOk(url).then(() => isOk(url, keyed(intent)));
    const readsLast = clientOf(
      async ({ url }) => (await isOk(url, { method: "POST" })) && isOk(url),
    );
    const run = async (client, only) => outcomes(await probe({ client, only }))[only];
    expect(await run(readsFirst, "lost-request")).toBe("lost");
    expect(await run(readsLast, "lost-reply")).toBe("duplicate");
  });
});

describe.concurrent.each(["PUT", "DELETE"])("a client that uses %s", (method) => {
  const to = (pathOf, headersOf = () => ({})) =>
    clientOf(({ url, intent }) =>
      isOk(`${url}/${pathOf(intent)}`, { method, headers: headersOf(intent) }),
    );
  const [same, constant] = [(intent) => intent, () => "charges"];

  test.each([
    ["the intent in its path", to(same)],
    ["that and a random key", to(same, () => keyed(randomUUID()).headers)],
    ["one path and the intent as its key", to(constant, (intent) => keyed(intent).headers)],
  ])("passes with %s", async (_name, client) => {
    expect(passed(await everyTrial(client))).toBe(10);
  });

  test("is caught if its path changes", async () => {
    const { trials } = await probe({ client: to(() => randomUUID()), only: "lost-reply" });
    expect(trials[1].outcome).toBe("duplicate");
    expect(trials[1].cause).toContain("The key changed");
    expect(trials[1].story.at(-2)).toContain(`${method} to path 2.`);
  });

  test("cannot be measured with one path and no key", async () => {
    await expect(probe({ client: to(constant) })).rejects.toThrow("Two intents went to one path");
  });
});

describe.concurrent("a body that differs between attempts", () => {
  function sending(bodyOf) {
    let attempts = 0;
    return clientOf(({ url, intent }) => isOk(url, keyed(intent, bodyOf(++attempts))));
  }
  const inTurn = (attempt) => (attempt % 2 ? { a: "1", b: "2" } : { b: "2", a: "1" });
  const rpc = (id, amount) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "pay", params: { amount, _meta: { id } } });
  const multipart = (amount) => {
    const form = new FormData();
    form.set("amount", amount);
    return form;
  };
  const stamped = (attempt) => JSON.stringify({ sentAt: attempt });

  test.each([
    ["JSON", stamped],
    ["a form", (attempt) => new URLSearchParams({ attempt })],
    ["a multipart form", multipart],
    ["JSON-RPC", (attempt) => rpc(1, attempt)],
    ["text", (attempt) => `attempt ${attempt}`],
  ])("is a mismatch in %s", async (_name, bodyOf) => {
    const result = await probe({ client: sending(bodyOf), only: "lost-reply" });
    expect(findings(result)).toEqual({ "lost-reply": "mismatch" });
    expect(describeResult(result)).toContain("one key was sent with different bodies");
  });

  test.each([
    ["the order of JSON's fields", (attempt) => JSON.stringify(inTurn(attempt))],
    ["the order of a form's fields", (attempt) => new URLSearchParams(inTurn(attempt))],
    ["a multipart boundary", () => multipart(5)],
  ])("passes if only %s differs", async (_name, bodyOf) => {
    expect(passed(await everyTrial(sending(bodyOf)))).toBe(10);
  });

  test("a JSON-RPC id may differ, but a client must not take an error in a 200 for success", async () => {
    const result = await everyTrial(sending((attempt) => rpc(attempt, 5)));
    expect([passed(result), findings(result)]).toEqual([9, { outage: "lost" }]);
  });

  test.each([
    ["refuses", (call) => commit(call), { "lost-reply": "mismatch" }],
    ["ignores", (call) => commit({ ...call, body: "" }), {}],
  ])("is judged by an endpoint that %s the change", async (_name, design, expected) => {
    const options = { client: sending(stamped), only: "lost-reply", timeout: 3 };
    expect(findings(await probe(between(design, options)))).toEqual(expected);
  });

  test("is a mismatch though the client takes the refusal for a success", async () => {
    const client = (given) =>
      sending(stamped)(given).catch(() => isOk(given.url, keyed(given.intent, stamped(2))));
    const result = await probe(between(commit, { client, only: "lost-reply" }));
    expect(findings(result)).toEqual({ "lost-reply": "mismatch" });
  });
});
