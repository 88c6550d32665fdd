// A throw-away PostgreSQL server from the system's binaries, on a Unix socket only.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { startChild } from "../../common/processes/child.ts";
import { temporaryFolder } from "../../common/processes/janitor.ts";

// PostgreSQL and PgBouncer refuse to run as root.
const NOBODY = 65534;
const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
const path = (process.env.PATH ?? "").split(delimiter);

function findPostgres() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian)
    ? readdirSync(debian).sort((a, b) => Number(b) - Number(a))
    : [];
  return [...versions.map((version) => join(debian, version, "bin")), ...path].find((dir) =>
    ["initdb", "postgres"].every((program) => existsSync(join(dir, program))),
  );
}

export const postgresDir = findPostgres();
export const pgBouncer = [...path, "/usr/sbin"]
  .map((dir) => join(dir, "pgbouncer"))
  .find(existsSync);

export function serverFolder() {
  const folder = temporaryFolder();
  if (owner.uid) chownSync(folder.path, NOBODY, NOBODY);
  return folder;
}

/** Starts a server program in its folder, and waits until it logs that it is ready. */
export function startDaemon(program, args, dir, readyText) {
  const child = startChild(program, args, { ...owner, cwd: dir });
  return new Promise((resolve, reject) => {
    let log = "";
    child.process.stderr.on("data", function read(chunk) {
      log += chunk;
      if (!log.includes(readyText)) return;
      child.process.stderr.off("data", read);
      resolve(child);
    });
    child.ended.then(({ stderr }) => reject(new Error(`${program} did not start:\n${stderr}`)));
  });
}

export async function startPostgres(flags = []) {
  if (!postgresDir) throw new Error("PostgreSQL's initdb and postgres programs were not found.");
  const folder = serverFolder();
  const dir = folder.path;
  execFileSync(
    join(postgresDir, "initdb"),
    ["--no-sync", "-A", "trust", "-U", "tester", "-E", "UTF8", "--locale=C", "data"],
    { ...owner, cwd: dir },
  );
  const args = ["-D", "data", "-k", dir, "-h", "", ...flags];
  const start = () =>
    startDaemon(join(postgresDir, "postgres"), args, dir, "ready to accept connections");
  let server = await start();
  /** An immediate shutdown writes no checkpoint, so the next start is a crash recovery. */
  function crash() {
    server.process.kill("SIGQUIT");
    return server.ended;
  }
  return {
    dir,
    url: `postgres://tester:s3cret-pw@${encodeURIComponent(dir)}/postgres`,
    async restart() {
      await crash();
      server = await start();
    },
    async stop() {
      await crash();
      folder.remove();
    },
  };
}
