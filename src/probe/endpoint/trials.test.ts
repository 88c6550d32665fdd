import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { describeResult, probe } from "../index.ts";
import { commit, endpoint, findings, outcomes, passed, sound } from "../testing/endpoints.ts";

// These tests mostly wait, so many can run at once.
vi.setConfig({ maxConcurrency: 10 });

const PASS = "no violation seen";

const others = {
  header: ["Authorization: Bearer a"],
  otherHeader: ["Authorization: Bearer b"],
  otherData: '{"amount":6}',
};

/** Holds the key in `claims` while it works, and answers 409 meanwhile. */
function claiming(claimsOf, { freesOnHangUp = false } = {}) {
  return async (call) => {
    const { key, body, disk, response, work } = call;
    const claims = claimsOf(call);
    if (disk.receipts.has(key)) return commit(call);
    if (claims.has(`running ${key}`)) return 409;
    claims.set(`running ${key}`, true);
    if (freesOnHangUp) response.on("close", () => claims.delete(`running ${key}`));
    await work();
    disk.effects++;
    disk.receipts.set(key, body);
    return 201;
  };
}

/** Stores each job before it answers, and resumes the unfinished ones after a kill. */
function queue({ isAtomic }) {
  const runJobs = ({ disk, memory, work }) => {
    for (const [job, state] of disk.receipts) {
      if (state === "done" || memory.has(job)) continue;
      memory.set(job, "running");
      void work(20).then(async () => {
        disk.effects++;
        if (!isAtomic) await work();
        disk.receipts.set(job, "done");
      });
    }
  };
  const design = (call) => {
    if (!call.disk.receipts.has(call.key)) call.disk.receipts.set(call.key, "waiting");
    runJobs(call);
    return 202;
  };
  design.onStart = runJobs;
  return endpoint(design, { only: "kill" });
}

/** Answers at once, and applies each request later than the probe's shortest watch of the count. */
const late = (apply) => (call) => {
  setTimeout(apply, 400, call);
  return 202;
};

function rpc(reusedKey, wrap) {
  return ({ body, disk, response }) => {
    const { key, amount } = JSON.parse(body).params;
    const answer = commit({ key, body: amount, disk }) === 201 ? { result: {} } : reusedKey;
    const text = wrap(JSON.stringify({ jsonrpc: "2.0", id: 1, ...answer }));
    if (text.startsWith("event:")) response.setHeader("content-type", "text/event-stream");
    return text;
  };
}

describe.concurrent("a sound endpoint passes", () => {
  test.each([
    ["with one transaction", sound],
    ["that answers 409 while it works", claiming(({ memory }) => memory)],
    ["that answers at once", (call) => commit(call)],
  ])("%s", async (_name, design) => {
    const result = await probe(endpoint(design, others));
    expect(passed(result)).toBe(10);
    expect(describeResult(result)).toMatch(
      /two commits was not tested\.\n\nNo violation seen in 10 trials\. 3 could not be run\.$/,
    );
  });

  test("that answers 202, and commits a job's effect with its mark", async () => {
    expect(outcomes(await probe(queue({ isAtomic: true }))).kill).toBe("no violation seen");
  });

  test("that holds a key for a lease of 30 s after a kill, with the default timeout", async () => {
    let leaseEnds;
    const design = (call) => (performance.now() < leaseEnds ? 409 : commit(call));
    design.onStart = ({ disk }) => {
      if (disk.effects > 0) leaseEnds = performance.now() + 30_000;
    };
    const result = await probe(endpoint(design, { only: "restart" }));
    expect(outcomes(result).restart).toBe("no violation seen");
  });

  test("whose effects land after its answers", async () => {
    const result = await probe(endpoint(late(commit), { only: "repeat" }));
    expect(result.verdict).toBe("no violation seen");
  });

  test.each([
    [{ error: { code: -32602 } }, (json) => json],
    [{ result: { isError: true } }, (json) => `event: message\ndata: ${json}\n\n`],
  ])("with the key in the body, that refuses in JSON-RPC's way: %j", async (refusal, wrap) => {
    const call = (amount) => JSON.stringify({ params: { key: "{key}", amount } });
    const options = { data: call(5), otherData: call(6), only: "other-data" };
    const { trials } = await probe(endpoint(rpc(refusal, wrap), options));
    expect(trials[1]).toMatchObject({ name: "other-data", outcome: "no violation seen" });
    expect(trials[1].story.at(-1)).toContain("200 OK with an error in its body");
  });
});

const checkThenInsert = async ({ key, disk, work }, receipts = disk.receipts) => {
  if (receipts.has(key)) return 201;
  await work(40);
  disk.effects++;
  receipts.set(key, "");
  return 201;
};
const inTwoSteps = (first, second) => async (call) => {
  if (call.disk.receipts.has(call.key)) return 201;
  first(call);
  await call.work();
  second(call);
  return 201;
};
const effect = ({ disk }) => disk.effects++;
const receipt = ({ disk, key }) => disk.receipts.set(key, "");
const always = (call) => {
  effect(call);
  return 201;
};
/** Answers 202, and knows a key only while its job waits. */
const forgetsWhenDone = (call) => {
  if (!call.memory.has(call.key)) {
    call.memory.set(call.key, "waiting");
    void call.work(80).then(() => call.memory.delete(call.key) && effect(call));
  }
  return 202;
};
const queuesInMemory = (call) => {
  void call.work(40).then(() => commit(call));
  return 202;
};
const repeatGets = (status) => (call) => (call.disk.receipts.has(call.key) ? status : commit(call));

describe.concurrent("a broken endpoint is caught", () => {
  test.each([
    ["repeat", "duplicate", "does not remember", always],
    ["repeat", "stuck", "A repeat is refused", repeatGets(400)],
    ["repeat", "stuck", "never learns", repeatGets(409)],
    ["repeat", "stuck", "never learns", repeatGets('{"errors":["seen before"]}')],
    ["repeat", "duplicate", "forgotten when its work ends", forgetsWhenDone],
    ["burst", "duplicate", "unique index", checkThenInsert],
    ["other-data", "mismatch", "not compared", (call) => commit(call) && 201],
    ["other-tenant", "lost", "share one set", (call) => commit({ ...call, key: call.bareKey })],
    ["restart", "duplicate", "survive a restart", (call) => commit(call, call.memory)],
    ["restart", "lost", "waits in memory", queuesInMemory],
    ["kill", "duplicate", "before its receipt", inTwoSteps(effect, receipt)],
    ["kill", "lost", "before the effect", inTwoSteps(receipt, effect)],
    ["kill", "lost", "waits in memory", queuesInMemory],
    ["kill", "stuck", "in progress", claiming(({ disk }) => disk.receipts)],
  ])("%s: %s, %s", async (only, outcome, cause, design) => {
    const result = await probe(endpoint(design, { ...others, only, timeout: 5 }));
    expect(findings(result)).toEqual({ [only]: outcome });
    expect(result.verdict).toBe("violation");
    expect(result.trials[1].cause).toContain(cause);
  });

  test("that answers 202, and marks a job as done only after its effect", async () => {
    const result = await probe(queue({ isAtomic: false }));
    expect(findings(result)).toEqual({ kill: "duplicate" });
  });

  test("that frees the key on a hang-up, though it survives repeats and bursts", async () => {
    const design = claiming(({ memory }) => memory, { freesOnHangUp: true });
    const result = await probe(endpoint(design));
    expect(findings(result)).toEqual({ "hang-up": "duplicate" });
    expect(describeResult(result)).toMatch(
      /DUPLICATE in "hang-up": 2 effects, and 1 expected\n.*\n {2}1\. Sent .* hung up .*\n {2}2\. .*201 Created/,
    );
    expect(describeResult(result)).toMatch(/^not run +other-data \(needs --other-data\)$/m);
  });

  test("that takes the body for the key, after which no other trial means anything", async () => {
    const design = (call) => commit({ ...call, key: call.body });
    const result = await probe(endpoint(design, { timeout: 3 }));
    expect(findings(result)).toEqual({ "new-key": "lost" });
    expect(outcomes(result).burst).toBe("not run");
  });

  test("that loses an effect, which ends the run after one wait", async () => {
    // Its fifth request is the first one that the probe repeats only after the effect.
    let requests = 0;
    const design = (call) => (++requests === 5 ? 201 : commit(call));
    const result = await probe(endpoint(design, { timeout: 3 }));
    expect(findings(result)).toEqual({ repeat: "lost" });
    expect(describeResult(result)).toMatch(/^not run +kill \("repeat" must pass first\)$/m);
  });

  test("that has two faults, each with its own story", async () => {
    const design = (call) => checkThenInsert(call, call.memory);
    const { trials } = await probe(endpoint(design));
    const causeOf = (trial) => trials.find(({ name }) => name === trial).cause;
    expect(causeOf("restart")).toContain("survive a restart");
    expect(causeOf("burst")).toContain("unique index");
  });

  test("whose duplicates land after its answers", async () => {
    const result = await probe(endpoint(late(effect), { only: "repeat" }));
    expect(result.verdict).toBe("violation");
  });

  test("whose duplicate lands after the last trial", async () => {
    let disk;
    const design = (call) => {
      disk = call.disk;
      return commit(call);
    };
    const onProgress = (_title, number, total) => number === total && disk.effects++;
    const result = await probe(endpoint(design, { only: "repeat", onProgress }));
    expect(findings(result)).toEqual({ late: "duplicate" });
  });
});

describe.concurrent("the forms of HTTP", () => {
  const data = '{"jsonrpc":"2.0","id":7,"method":"charge"}';
  const result = '{"jsonrpc":"2.0","id":7,"result":{}}';
  const error = '{"jsonrpc":"2.0","id":7,"error":{"code":1}}';
  const stream = { "content-type": "text/event-stream" };
  const encoded = (name) => ({ "content-encoding": name });

  test.each([
    ["a gzip result", PASS, 200, encoded("gzip"), gzipSync(result)],
    ["a gzip error", "stuck", 200, encoded("gzip"), gzipSync(error)],
    ["a brotli result", PASS, 200, encoded("br"), brotliCompressSync(result)],
    [
      "an event in two lines",
      PASS,
      200,
      stream,
      `data: ${result.replace(",", ",\r\ndata: ")}\r\n\r\n`,
    ],
    ["a stream that stays open after its result", PASS, 200, stream, `data: ${result}\n\n`, "open"],
    ["a stream with no result", "stuck", 200, stream, 'data: {"jsonrpc":"2.0","method":"log"}\n\n'],
    ["the result of another call", "stuck", 200, {}, result.replace("7", "8")],
    ["a 303", PASS, 303, { location: "/charges/1" }, ""],
  ])("a repeat that gets %s: %s", async (_name, outcome, status, headers, body, isOpen = false) => {
    const design = (call) => {
      if (!call.disk.receipts.has(call.key)) return commit(call) && result;
      call.response.writeHead(status, headers)[isOpen ? "write" : "end"](body);
      return new Promise(() => {});
    };
    const options = { data, only: "repeat", timeout: 3 };
    expect(outcomes(await probe(endpoint(design, options))).repeat).toBe(outcome);
  });
});

test.concurrent("one cause gets one story, before the list of trials", async () => {
  const text = describeResult(await probe(endpoint(always)));
  expect(text.match(/^DUPLICATE in .*/gm)).toEqual([text.split("\n")[0]]);
  expect(text).toContain("It also shows in: restart, burst, hang-up, kill.");
});

describe.concurrent("other data that gets a 200", () => {
  /** Each argument gives a body: for a new key, for a repeat, and for other data. */
  const run = (first, repeat, other) => {
    const design = (call) => {
      const isNew = !call.disk.receipts.has(call.key);
      return (commit(call) === 422 ? other : isNew ? first : repeat)(call);
    };
    return probe(endpoint(design, { ...others, only: "other-data" }));
  };
  const charge = ({ disk }) => `{"charge":${disk.effects},"errors":[]}`;
  const seen = () => '{"status":"already processed"}';

  test("passes with a list of errors", async () => {
    const result = await run(charge, charge, () => '{"errors":["key reused"]}');
    expect(outcomes(result)["other-data"]).toBe("no violation seen");
  });

  test.each([
    ["the first answer", charge, charge],
    ["the answer to any repeat", seen, seen],
    ["a second effect", charge, (call) => always(call) && charge(call)],
  ])("is a mismatch with %s", async (_name, repeat, other) => {
    expect(findings(await run(charge, repeat, other))).toEqual({ "other-data": "mismatch" });
  });

  test.each(['{"ok":false}', '{"amount":6}'])("is not judged with %s", async (body) => {
    await expect(run(charge, charge, () => body)).rejects.toThrow("cannot tell whether");
  });
});

describe.concurrent("what cannot be measured does not pass", () => {
  const until = (limit, status) => (call) => (call.disk.effects < limit ? commit(call) : status);
  const picky = (call) => (call.body.includes("6") ? 400 : commit(call));
  const moving = () => Math.floor(performance.now());
  const redirect = ({ response }) => response.setHeader("location", "/elsewhere") && 307;
  const forgetful = () => {
    const counts = [5, 5, 6, 6, 0];
    return () => counts.shift();
  };

  test.each([
    ["and moved it by 0", sound, { count: () => 7, timeout: 3 }],
    ["and moved it by 2", (call) => always(call) && always(call), {}],
    ["moved before any request", sound, { count: moving }],
    ["The count fell from 6 to 0", sound, { count: forgetful() }],
    ["must give one whole number", sound, { count: () => undefined }],
    ["401 Unauthorized", () => 401, {}],
    ["follows no redirect", redirect, {}],
    ['"burst" could not be measured. The endpoint now refuses', until(1, 402), { only: "burst" }],
    ["Sent --other-data with a new key: 400", picky, { ...others, only: "other-data" }],
    ["still 503", () => 503, { timeout: 3 }],
  ])("%s", async (message, design, options) => {
    await expect(probe(endpoint(design, options))).rejects.toThrow(message);
  });

  test("but a violation that was seen before stands", async () => {
    const design = (call) => (call.disk.effects < 4 ? always(call) : 402);
    const result = await probe(endpoint(design));
    expect(outcomes(result)).toMatchObject({ repeat: "duplicate", burst: "not run" });
    expect(result.verdict).toBe("violation");
  });
});
