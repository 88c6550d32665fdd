import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import {
  postgresDir,
  serverFolder,
  startPostgres,
} from "../../simulator/testing/postgres-process.ts";
import { describeIfFound } from "../../simulator/testing/postgres-server.ts";
import { describeResult, probe } from "../index.ts";
import { freePort } from "../loopback.ts";
import { endpoint, findings, sound } from "../testing/endpoints.ts";
import { hasRedis, postgres, program, redis, storedEndpoint } from "../testing/stores.ts";

// These tests wait for much of their time, so several can run at once.
vi.setConfig({ maxConcurrency: 8 });

const PASS = "no violation seen";

/** The result of one trial. A lost effect is waited for until the timeout, so that is short. */
async function trial(store, design, only, outcome) {
  const timeout = outcome === "lost" ? 5 : undefined;
  const result = await probe({ ...store, ...storedEndpoint(design), only, timeout });
  expect(describeResult(result) + JSON.stringify(result)).not.toContain("s3cret");
  expect(result.trials[1]).toMatchObject({ name: only, outcome });
  return result.trials[1];
}

describeIfFound(postgresDir, "a PostgreSQL server", "stopping at each answer", () => {
  // It is the longest, so it starts first.
  test.concurrent("over TLS the answers are counted, and a poll is no pass", async (context) => {
    const folder = serverFolder();
    const [key, cert] = ["key", "cert"].map((name) => join(folder.path, name));
    const words = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
    execFileSync("openssl", [...words, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const { uid, gid } = statSync(folder.path);
    chownSync(key, uid, gid);
    chmodSync(key, 0o600);
    const port = await freePort();
    const files = ["-c", `ssl_key_file=${key}`, "-c", `ssl_cert_file=${cert}`];
    const server = await startPostgres(["-F", "-l", "-h", "127.0.0.1", "-p", `${port}`, ...files]);
    context.onTestFinished(() => server.stop().then(folder.remove));
    const store = await postgres(
      context,
      `postgres://tester@127.0.0.1:${port}/postgres?sslmode=no-verify`,
    );
    const { story } = await trial(store, "effectFirst", "db-kill", "duplicate");
    expect(story[0]).toContain("after the database's answer 4");
    expect((await trial(store, "sound", "db-kill", PASS)).steps).toBe(6);
    const { note } = await trial(store, "sound polling", "db-kill", "unresolved");
    expect(note).toContain("could not tell them apart");
  });

  test.concurrent.for([
    ["receiptFirst", "db-kill", "lost", "after INSERT INTO receipts, before INSERT INTO charges"],
    ["effectFirst polling", "db-kill", "duplicate", "after COMMIT, before INSERT INTO receipts"],
    ["hidesError", "db-cut", "lost", "cut the database connection after BEGIN"],
    ["blindRetry", "db-cut", "duplicate", "cut the database connection after COMMIT"],
    ["checkThenInsert", "db-overtake", "duplicate", "paused it after SELECT FROM receipts"],
  ])("%s is caught by %s", async ([design, only, outcome, words], context) => {
    const { story } = await trial(await postgres(context), design, only, outcome);
    expect(story[0]).toContain(words);
  });

  test.concurrent.for([
    ["sound", "db-kill", 6],
    ["sound", "kill", 6],
    ["sound", "db-overtake", 6],
    // It ends with an unhandled error when its connection breaks.
    ["sound fragile", "db-cut", 6],
    // The poll's statements are no steps, and its BEGIN looks like the request's.
    ["sound polling", "db-cut", 5],
  ])("%s passes %s", async ([design, only, steps], context) => {
    expect((await trial(await postgres(context), design, only, PASS)).steps).toBe(steps);
  });

  test.concurrent.for([
    ["markFirst", "sound", "lost", "after INSERT INTO orders"],
    ["outbox", "noReceipts", "duplicate", "after BEGIN, before UPDATE orders"],
    ["outbox", "sound", PASS, "after COMMIT"],
  ])(
    "the protocol %s with the receiver %s: %s",
    async ([sender, receiver, outcome, words], context) => {
      const client = program("./stored-client.js", `${sender} '{database}'`);
      const { url, server } = storedEndpoint(receiver);
      const options = {
        ...(await postgres(context)),
        url,
        server: `DATABASE_URL={database} ${server}`,
        client,
      };
      const { trials } = await probe({ ...options, only: "db-kill" });
      expect(trials[1].outcome).toBe(outcome);
      expect(trials[1].story.join()).toContain(`killed the client ${words}`);
    },
  );

  test.concurrent.for([
    ["markFirst", { "db-cut": "lost" }],
    ["outbox", {}],
  ])("the sender %s has its connection cut", async ([sender, expected], context) => {
    const { database } = await postgres(context);
    const client = program("./stored-client.js", `${sender} {database}`);
    expect(findings(await probe({ client, database, only: "db-cut" }))).toEqual(expected);
  });

  test.concurrent.for(["", "polling"])(
    "an effect outside the transaction is found: %s",
    async (flag, context) => {
      const store = await postgres(context);
      const { url, server } = storedEndpoint(`outsideEffect ${flag}`);
      const options = { ...store, url, server: `OTHER_URL='${store.database}' ${server}` };
      const { trials } = await probe({ ...options, only: "kill" });
      expect(trials[1].outcome).toBe("duplicate");
      expect(trials[1].story[0]).toContain("before COMMIT, as late as it could");
    },
  );

  test.concurrent("with a client, the server keeps its own DATABASE_URL", async (context) => {
    const [own, clients] = [await postgres(context), await postgres(context)];
    const { url, server } = storedEndpoint("sound");
    const client = program("./stored-client.js", "outbox {database}");
    const checked = `test "$DATABASE_URL" != '${clients.database}' && DATABASE_URL='${own.database}' ${server}`;
    const options = { url, server: checked, client, count: own.count, database: clients.database };
    expect((await probe({ ...options, only: "clean" })).verdict).toBe(PASS);
  });

  test("DATABASE_URL is used without the option, and code that ignores it is not passed", async (context) => {
    const { database, count } = await postgres(context);
    vi.stubEnv("DATABASE_URL", database);
    context.onTestFinished(() => vi.unstubAllEnvs());
    await trial({ count }, "effectFirst", "db-kill", "duplicate");

    const client = 'curl -fsS -d 5 -H "Idempotency-Key: $LOST_REPLY_INTENT" "$LOST_REPLY_URL"';
    const result = await probe({ client, only: "db-kill" });
    expect(result.trials[1].outcome).toBe("not run");
    expect(describeResult(result)).toContain("A gap between two commits was not tested.");
    await expect(probe({ client, database, only: "db-kill" })).rejects.toThrow("No statement");
  });
});

describeIfFound(hasRedis, "redis-server", "stopping at each answer", () => {
  test.concurrent.for([
    ["receiptFirst", "db-kill", "lost", "after SETNX, before INCR"],
    ["oddKeys", "db-kill", "lost", "after SETNX, before INCR"],
    ["manyFields", "db-kill", "lost", "after HSETNX, before INCR"],
    ["effectFirst polling", "db-kill", "duplicate", "after INCR, before SET"],
    ["effectFirst", "db-overtake", "duplicate", "after GET, before INCR"],
    ["sound polling", "db-kill", PASS, "after EVAL"],
    ["sound polling", "kill", PASS, "after EVAL"],
    ["sound", "db-cut", PASS, "after EVAL"],
    ["sound", "db-overtake", PASS, "after EVAL"],
  ])("%s under %s: %s", async ([design, only, outcome, words], context) => {
    expect((await trial(await redis(context), design, only, outcome)).story[0]).toContain(words);
  });
});

describe("--database", () => {
  test.each([
    ["postgres://me:s3cret@shop.invalid/test", "on this machine"],
    ["postgres://me:s3cret@127.0.0.1/test?host=shop.invalid", "on this machine"],
    ["sqlite:///s3cret.db", "on this machine"],
    ["postgres://me:s3cret@127.0.0.1:{free}/test", "Nothing is listening"],
  ])("%s is refused", async (url, words) => {
    const database = url.replace("{free}", await freePort());
    const { message } = await probe(endpoint(sound, { database })).catch((error) => error);
    expect(message).toContain(words);
    expect(message).not.toContain("s3cret");
  });
});
