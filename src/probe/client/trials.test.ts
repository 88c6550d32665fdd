import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { describeResult, probe } from "../index.ts";
import { commit, endpoint, findings, outcomes, passed, sound } from "../testing/endpoints.ts";

/** The status, or 0 for no answer. */
async function post(url, key, signal, timeoutMs = 1500) {
  const headers = key ? { "Idempotency-Key": key } : {};
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), timeoutMs);
  const either = AbortSignal.any([giveUp.signal, ...(signal ? [signal] : [])]);
  const request = { method: "POST", headers, body: "{}", signal: either };
  return fetch(url, request)
    .then((response) => response.text().then(() => response.status))
    .catch(() => 0)
    .finally(() => clearTimeout(timer));
}

/** Tries three times. `keyOf` gets the intent, and an id that lasts for one run. */
function retrying(keyOf, isSuccess = (status) => status === 200 || status === 201) {
  return async ({ url, intent, signal }) => {
    const run = randomUUID();
    for (let attempt = 0; attempt < 3; attempt++) {
      if (isSuccess(await post(url, keyOf(intent, run), signal))) return;
    }
    throw new Error("gave up");
  };
}
const byIntent = (intent) => intent;

function sendOnce() {
  const tried = new Set();
  return async ({ url, intent, signal }) => {
    if (tried.has(intent)) throw new Error("unknown");
    tried.add(intent);
    if ((await post(url, undefined, signal)) !== 200) throw new Error("unknown");
  };
}

/** Tries once in each run, and fails without sending while an earlier run's lease lasts. */
function leasing(keyOf) {
  const leases = new Map();
  return async ({ url, intent, signal }) => {
    if (leases.get(intent) > performance.now()) throw new Error("leased");
    leases.set(intent, performance.now() + 1000);
    if (![200, 201].includes(await post(url, keyOf(intent), signal))) throw new Error("failed");
  };
}

describe.concurrent("with the stand-in", () => {
  test("a client whose key is the intent passes every trial", async () => {
    const result = await probe({ client: retrying(byIntent) });
    expect(passed(result)).toBe(10);
  });

  test("a client that sends once and then claims nothing is unresolved, and no pass", async () => {
    const progress = [];
    const onProgress = (title, number) =>
      title.includes("2.5 s (--timeout)") && progress.push(number);
    const result = await probe({ client: sendOnce(), timeout: 2.5, onProgress });
    expect(new Set(Object.values(findings(result)))).toEqual(new Set(["unresolved"]));
    expect(result.verdict).toBe("unresolved");
    expect(describeResult(result)).toMatch(/Not a pass: \d+ of 12 trials unresolved/);
    // Only the first failure is given the whole time.
    expect(progress).toEqual([3]);
    expect(result.trials[2].story).toEqual([
      "POST with no Idempotency-Key. The request was lost.",
      "The client threw an error, at N = 0.",
      "The client was run again with the same intent, and again whenever it failed.",
      "The client threw an error, at N = 0.",
      "The client was still failing after 2.5 s.",
    ]);
  });

  test.each([
    ["a 504", (status) => status === 504, "504-after"],
    ["a kill", (_status, signal) => signal.aborted, "kill"],
  ])("a client that retries late, and only after %s, is caught", async (_name, retries, trial) => {
    const dueAt = new Map();
    const client = async ({ url, intent, signal }) => {
      if (dueAt.get(intent) > performance.now()) throw new Error("not due");
      dueAt.set(intent, Infinity);
      const status = await post(url, undefined, signal);
      if (status === 200) return;
      if (retries(status, signal)) dueAt.set(intent, performance.now() + 300);
      throw new Error("failed");
    };
    const run = async (only) => outcomes(await probe({ client, only, timeout: 2.5 }))[only];
    expect([await run("lost-reply"), await run(trial)]).toEqual(["unresolved", "duplicate"]);
  });

  test.each([[0, 8], [-8]])("a key may be one end of the intent (%#)", async (...range) => {
    const client = retrying((intent) => intent.slice(...range));
    expect((await probe({ client })).verdict).toBe("no violation seen");
  });

  test.each(["kill", "lost-reply"])("%s waits for a client's lease to end", async (only) => {
    const run = async (keyOf) => outcomes(await probe({ client: leasing(keyOf), only }))[only];
    expect(await run(() => randomUUID())).toBe("duplicate");
    // A function's memory survives its kill, so that trial cannot pass.
    expect(await run(byIntent)).toBe(only === "kill" ? "not run" : "no violation seen");
  });

  const reruns = ["kill", "run-again", "two-copies"];
  const repeats = [
    "lost-reply",
    "timeout",
    "cut-body",
    "504-after",
    "504-before",
    "in-progress",
    ...reruns,
  ];
  const all = (names, outcome) => Object.fromEntries(names.map((name) => [name, outcome]));
  const takesForSuccess = (other) => retrying(byIntent, (status) => [200, other].includes(status));

  test.each([
    ["no key", retrying(() => undefined), all(repeats, "duplicate"), "without an Idempotency-Key"],
    ["a key for each attempt", retrying(() => randomUUID()), all(repeats, "duplicate"), "changed"],
    ["a key in memory", retrying((_, run) => run), all(reruns, "duplicate"), "changed"],
    ["a constant key", retrying(() => "k"), { "two-intents": "lost" }, "a constant"],
    [
      "no answer as success",
      takesForSuccess(0),
      { "lost-request": "lost", outage: "lost" },
      "claims success",
    ],
    ["a 409 as success", takesForSuccess(409), { "in-progress": "lost" }, "claims success"],
    ["a 504 as success", takesForSuccess(504), { "504-before": "lost" }, "claims success"],
  ])("%s is caught", async (_name, client, expected, cause) => {
    const result = await probe({ client });
    expect(findings(result)).toEqual(expected);
    expect(result.trials.find((trial) => trial.cause).cause).toContain(cause);
  });

  test("a client that records success first, and undoes that on failure, is caught", async () => {
    const done = new Set();
    const client = async (given) => {
      if (done.has(given.intent)) return;
      done.add(given.intent);
      await retrying(byIntent)(given).catch((error) => {
        if (!given.signal.aborted) done.delete(given.intent);
        throw error;
      });
    };
    expect(findings(await probe({ client }))).toEqual({ kill: "lost" });
  });

  test("a client that sends twice with no fault is a duplicate, and stops the run", async () => {
    const twice =
      (keyOf) =>
      async ({ url, intent }) => {
        for (const step of [1, 2]) await post(url, keyOf(`${intent}:${step}`));
      };
    // Without the intent in them, one of the writes could be an old row of an outbox.
    await expect(probe({ client: twice(() => randomUUID()) })).rejects.toThrow(
      "Put LOST_REPLY_INTENT",
    );
    const result = await probe({ client: twice(byIntent) });
    expect(findings(result)).toEqual({ clean: "duplicate" });
    expect(outcomes(result)["lost-reply"]).toBe("not run");
  });

  /** Tries again after every error, and takes a new key after those that `isRefusal` picks. */
  const rekeying =
    (isRefusal) =>
    async ({ url, intent }) => {
      for (let key = 0; ; ) {
        let response;
        try {
          const headers = { "Idempotency-Key": `${intent}:${key}` };
          response = await fetch(url, {
            method: "POST",
            headers,
            signal: AbortSignal.timeout(1500),
          });
          return await response.json();
        } catch (error) {
          if (isRefusal(error, response)) key++;
        }
      }
    };

  test.each([
    ["timeout", (error) => error.name === "TimeoutError"],
    ["cut-body", (_error, response) => response],
  ])("a new key after one kind of error is caught only by %s", async (trial, isRefusal) => {
    const run = async (client, only) => findings(await probe({ client, only }));
    expect(await run(rekeying(isRefusal), trial)).toEqual({ [trial]: "duplicate" });
    expect(await run(rekeying(isRefusal), "lost-reply")).toEqual({});
    expect(
      await run(
        rekeying(() => false),
        trial,
      ),
    ).toEqual({});
  });

  test("a key that is stored only until the reply is caught", async () => {
    const pending = new Map();
    const client = async (given) => {
      if (!pending.has(given.intent)) pending.set(given.intent, randomUUID());
      await retrying((intent) => pending.get(intent))(given);
      pending.delete(given.intent);
    };
    expect(findings(await probe({ client, only: "run-again" }))).toEqual({
      "run-again": "duplicate",
    });
  });

  test("a client that ends normally after its last attempt is caught", async () => {
    const client = (given) => retrying(byIntent)(given).catch(() => {});
    expect(findings(await probe({ client, only: "outage" }))).toEqual({ outage: "lost" });
  });

  test.each([
    ["timeout", "after a timeout was not seen"],
    ["outage", "how it gives up was not seen"],
  ])("a client that never gives up passes %s, with a note", async (only, words) => {
    const client = async ({ url, intent, signal }) => {
      while ((await post(url, intent, signal, 600_000)) !== 200) await sleep(50, 0, { signal });
    };
    const { verdict, trials } = await probe({ client, only, timeout: 4 });
    expect([verdict, trials[1].note]).toEqual([
      "no violation seen",
      expect.stringContaining(words),
    ]);
  });

  test("a client that never ends is stuck", async () => {
    const client = async ({ url, intent, signal }) => {
      if ((await post(url, intent, signal)) !== 200) await sleep(600_000, undefined, { signal });
    };
    const result = await probe({ client, only: "lost-reply", timeout: 5 });
    expect(findings(result)).toEqual({ "lost-reply": "stuck" });
  });

  test("a long story is printed without its middle", async () => {
    const client = async ({ url, intent, signal }) => {
      if ((await post(url, intent, signal)) === 200) return;
      for (let attempt = 0; attempt < 30; attempt++) await post(url, undefined, signal);
    };
    const text = describeResult(await probe({ client, only: "lost-reply" }));
    expect(text).toMatch(/ 10\. POST.*\n {2}\(12 more steps\)\n {2}23\. POST/);
  });

  test("a killed function that ignores its signal sends nothing more", async () => {
    const client = ({ url, intent }) => retrying(() => randomUUID())({ url, intent });
    const { trials } = await probe({ client, only: "kill" });
    expect(trials[1].story).toEqual([
      "POST with key 1. The endpoint gave 200 OK.",
      "The client was killed, at N = 1.",
      "The client was run again with the same intent, and again whenever it failed.",
      "POST with key 2. The endpoint gave 200 OK.",
      "The client returned, which claims success.",
    ]);
  });

  test("--reply is what the client hears, and a client that needs it is told so", async () => {
    const client = async ({ url, intent }) => {
      const response = await fetch(url, { method: "POST", headers: { "Idempotency-Key": intent } });
      expect([response.status, await response.json()]).toEqual([201, { outcome: "reserved" }]);
    };
    await expect(probe({ client })).rejects.toThrow("answers 200 {} by default");
    const { verdict } = await probe({ client, reply: '201 {"outcome":"reserved"}', timeout: 10 });
    expect(verdict).toBe("no violation seen");
    for (const reply of ["{}", "500 {}", "201 {outcome:reserved}"]) {
      await expect(probe({ client, reply })).rejects.toThrow("--reply must be");
    }
  });

  test("the lines fit a narrow screen, and say where N should not be 1", () => {
    const seen = { outcome: "no violation seen", story: [], title: "" };
    const trials = [
      { ...seen, name: "clean", effects: 1, expected: 1 },
      { ...seen, name: "other-tenant", effects: 2, expected: 2 },
    ];
    expect(describeResult({ trials }, { columns: 38 }).split("\n").slice(0, 3)).toEqual([
      "no violation seen  N = 1  clean",
      "no violation seen  N = 2  other-tenant",
      "     (N should be 2)",
    ]);
  });

  test.each([
    ["and sent 0", async () => {}],
    ["the client must succeed", () => Promise.reject(new Error("no"))],
    [
      "Only your endpoint knows",
      async ({ url, intent }) =>
        (await post(`${url}?key=${intent}`)) === 200 || Promise.reject(new Error("no")),
    ],
  ])("a client that cannot be measured does not pass: %s", async (message, client) => {
    await expect(probe({ client })).rejects.toThrow(message);
  });
});

describe.concurrent("between a client and its endpoint", () => {
  const between = (design, client, only) => endpoint(design, { data: undefined, client, only });
  const withLogin = (client) => async (given) => {
    await post(new URL("/login", given.url), undefined, given.signal);
    await client(given);
  };
  const loginOr = (design) => (call) => (call.request.url === "/login" ? 200 : design(call));

  test("a sound pair passes", async () => {
    const result = await probe(between(loginOr(sound), withLogin(retrying(byIntent))));
    expect(passed(result)).toBe(11);
  });

  test("a login before the real write does not hide a duplicate", async () => {
    const client = withLogin(retrying(() => randomUUID()));
    const { trials } = await probe(between(loginOr(sound), client, "lost-reply"));
    expect(trials[1]).toMatchObject({ outcome: "duplicate", effects: 2 });
    expect(trials[1].cause).toContain("The key changed");
  });

  test("a login in every run does not end the wait for a lease", async () => {
    const client = withLogin(leasing(() => randomUUID()));
    const result = await probe(between(loginOr(sound), client, "kill"));
    expect(findings(result)).toEqual({ kill: "duplicate" });
  });

  test.each([
    [byIntent, {}],
    [() => randomUUID(), { "504-after": "duplicate" }],
  ])("a redirect does not lead round the probe (%#)", async (keyOf, expected) => {
    const design = (call) => {
      if (call.request.url === "/v2") return commit(call);
      call.response.setHeader("location", `http://${call.request.headers.host}/v2`);
      return 307;
    };
    expect(findings(await probe(between(design, retrying(keyOf), "504-after")))).toEqual(expected);
  });

  test("an endpoint that ignores the key gets the blame", async () => {
    const design = (call) => commit({ ...call, key: randomUUID() });
    const { trials } = await probe(between(design, retrying(byIntent), "lost-reply"));
    expect(trials[1].cause).toContain("The client kept its key");
  });

  test("an endpoint that stops working does not make the client unresolved", async () => {
    const design = (call) => (call.disk.effects === 0 ? commit(call) : 500);
    await expect(
      probe({ ...between(design, retrying(byIntent), "lost-reply"), timeout: 3 }),
    ).rejects.toThrow("no longer applies");
  });
});

// It runs alone, because its many requests would slow the clients that have a timeout.
test("a client that ends normally after many quick attempts is caught", async () => {
  const client = async ({ url, intent }) => {
    for (let attempt = 0; attempt < 120; attempt++) if ((await post(url, intent)) === 200) return;
  };
  expect(findings(await probe({ client, only: "outage" }))).toEqual({ outage: "lost" });
});
