import { readdirSync, readFileSync } from "node:fs";
import { connectToServer } from "../../../in-process/stores/postgres-server.ts";

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The running descendants of a process, with their command lines. Linux only. */
export function descendantsOf(parent) {
  return readdirSync("/proc")
    .filter((pid) => procFile(pid, "status").includes(`\nPPid:\t${parent}\n`))
    .flatMap((pid) => [{ pid: Number(pid), command: commandOf(pid) }, ...descendantsOf(pid)]);
}

/** Empty once the process has ended, also while nobody has collected its exit status. */
export function commandOf(pid) {
  return procFile(pid, "cmdline").replaceAll("\0", " ");
}

export async function schemasOn(url) {
  const connection = await connectToServer(url);
  const sql = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'lost_reply%'";
  return (await connection.query(sql).finally(connection.close)).rows;
}
