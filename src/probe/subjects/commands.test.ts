import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { probe } from "../index.ts";
import { endpoint, findings, outcomes, sound } from "../testing/endpoints.ts";
import { runCommand } from "./command.ts";

const url = "http://127.0.0.1:{port}/";

function scratchFile() {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  return join(folder.path, "file");
}

/** The message of a run that cannot be measured, and the output that it logged. */
async function failure(options) {
  const log = scratchFile();
  const { message } = await probe({ ...options, log }).then(expect.unreachable, (error) => error);
  expect(message).not.toContain("s3cret");
  expect(statSync(log).mode & 0o777).toBe(0o600);
  return [message.split("\n")[0], readFileSync(log, "utf8").trim()];
}

test.each([
  ["--count exited with code 3.", endpoint(sound, { count: "echo s3cret >&2; exit 3" })],
  ["--count must give one whole number", endpoint(sound, { count: "echo s3cret" })],
  ["--server exited with code 4.", { url, count: "echo 0", server: "echo s3cret; exit 4" }],
  ["the client must succeed", { client: "echo s3cret; exit 1" }],
])("a command's output goes to --log: %s", async (message, options) => {
  expect(await failure(options)).toEqual([expect.stringContaining(message), "s3cret"]);
});

test("a --log that cannot be written does not hide the first cause", async () => {
  const log = join(scratchFile(), "log");
  await expect(probe({ client: "echo no; exit 1", log })).rejects.toThrow(/must succeed.*ENOENT/s);
});

test("{database} is one word, whatever its password holds", async () => {
  const url = "postgres://me:a'b\"$(c);d e@localhost/shop";
  const { signal } = new AbortController();
  const { result } = await runCommand(
    `printf '%s|' {database} '{database}' "{database}"`,
    {},
    signal,
    url,
  );
  expect(result).toBe(`${url}|`.repeat(3));
});

test("a count that is slow, and fails now and then, still measures", async () => {
  const options = endpoint(sound, { only: "repeat" });
  let calls = 0;
  const count = async () => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    if (++calls % 3 === 0) throw new Error("database is locked");
    return ` ${options.count()}\r\n`;
  };
  expect(Object.values(outcomes(await probe({ ...options, count })))).toEqual(
    Array(3).fill("no violation seen"),
  );
});

test("a kill reaches the server's children, and none is left at the end", async () => {
  const file = scratchFile();
  const worker = `const seen = new Set();
    http.createServer(({ headers: { "idempotency-key": key } }, response) => {
      if (!seen.has(key)) fs.appendFileSync("${file}", process.env.PORT + "\\n");
      seen.add(key);
      response.end();
    }).listen(process.env.PORT, "127.0.0.1")`;
  const server = `: >>'${file}'; '${process.execPath}' -e '${worker}' & wait`;
  const result = await probe({
    url,
    server,
    count: `grep -c $PORT '${file}' || true`,
    only: "restart",
  });
  expect(findings(result)).toEqual({ restart: "duplicate" });
  const port = Number.parseInt(readFileSync(file, "utf8"), 10);
  await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();
});

test("a server that outlives its kill, or was there before, is not taken for killed", async () => {
  const options = endpoint(sound, { only: "restart", timeout: 3 });
  const server = async (given) => {
    onTestFinished(await options.server(given));
    return () => {};
  };
  await expect(probe({ ...options, server })).rejects.toThrow("still listens after");

  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const taken = `http://127.0.0.1:${other.address().port}/`;
  await expect(probe({ ...options, url: taken })).rejects.toThrow("already listens");
  await once(other.close(), "close");
  await expect(probe({ url: taken, count: () => 0 })).rejects.toThrow("Nothing is listening");
});
