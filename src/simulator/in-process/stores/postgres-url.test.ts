import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchDir } from "../../testing/host.ts";
import { attemptsFor, withAbsoluteFiles } from "./postgres-url.ts";

// These clients only read their URL. None connects.
const clientsFor = (url) => attemptsFor(url).map((attempt) => new pg.Client(attempt));

test.each([
  ["postgres://db:5433/x?user=me@corp", { user: "me@corp", host: "db", port: 5433, database: "x" }],
  ["postgres://me@corp:p%40ss@db/x", { user: "me@corp", password: "p@ss", host: "db" }],
  ["postgres://db/x?password=a+b@c#d=", { password: "a+b@c#d=" }],
  ["postgresql://me@:5433/my db", { user: "me", port: 5433, database: "my db" }],
  ["postgres://me@db:5433/x@y", { database: "x@y" }],
  ["postgres:///?host=/run/pg&dbname=x", { host: "/run/pg", database: "x", ssl: false }],
  ["postgres://[::1]:5433/x", { host: "::1", port: 5433 }],
  ["postgres:///x?hostaddr=127.0.0.2", { host: "127.0.0.2" }],
])("%s means what it does to psql", (url, expected) => {
  const [client] = clientsFor(url);
  for (const [name, value] of Object.entries(expected)) expect(client[name]).toBe(value);
});

test.each([
  ["sslmode=disable", ["plain"]],
  ["sslmode=allow", ["plain", "encrypted"]],
  ["sslmode=prefer", ["encrypted", "plain"]],
  ["sslmode=require", ["verified"]],
  ["sslmode=require&uselibpqcompat=true", ["encrypted"]],
  ["sslmode=no-verify", ["encrypted"]],
  ["ssl=no-verify", ["encrypted"]],
  ["sslmode=verify-ca", ["verified"]],
  ["sslmode=verify-full", ["verified"]],
  ["sslrootcert=system", ["verified"]],
])("%s tries %j", (query, expected) => {
  const kindOf = ({ ssl }) =>
    !ssl ? "plain" : ssl.rejectUnauthorized === false ? "encrypted" : "verified";
  expect(clientsFor(`postgres://db/x?${query}`).map(kindOf)).toEqual(expected);
});

test("PGSSLMODE applies only where the URL names no mode", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const modes = (url) => attemptsFor(url).map((attempt) => /sslmode=([\w-]+)/.exec(attempt)[1]);
  vi.stubEnv("PGSSLMODE", "");
  expect(modes("postgres://db/x")).toEqual(modes("postgres://db/x?sslmode=prefer"));
  vi.stubEnv("PGSSLMODE", "verify-full");
  expect(modes("postgres://db/x")).toEqual(["verify-full"]);
  expect(modes("postgres://db/x?sslmode=disable")).toEqual(["disable"]);
});

test("a certificate is found from the working folder, and a missing one is named", () => {
  const path = join(scratchDir(), "ca.pem");
  writeFileSync(path, "the certificate");
  const url = `postgres://db/x?sslrootcert=${relative(".", path)}`;
  expect(withAbsoluteFiles(url)).toBe(`postgres://db/x?sslrootcert=${encodeURIComponent(path)}`);
  // No attempt without TLS, and nothing that turns a check off.
  expect(clientsFor(url).map(({ ssl }) => ssl)).toEqual([{ ca: "the certificate" }]);
  expect(() => attemptsFor("postgres://db/x?sslrootcert=no.pem")).toThrow("the file no.pem");
});

test.each([
  ["postgres://me:12/3@db/x", "must look like"],
  ["postgres://me:12?a=3@db/x", "must look like"],
  ["postgres://a,b/x", "one host"],
  ["postgres://db/x?sslmode=requir", 'Did you mean "require"?'],
])("%s is refused", (url, message) => {
  expect(() => attemptsFor(url)).toThrow(message);
});
