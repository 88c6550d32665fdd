// Cleans up after its parent. Its input closes when the parent ends, even if that is killed.
import { existsSync, renameSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { signalGroup, stopGraceMs } from "./process-group.js";

const maxCleaningMs = 30_000;

/** @type {Map<number, import("./janitor.ts").Duty>} */
const duties = new Map();
for await (const line of createInterface({ input: process.stdin })) {
  const [id, duty] = JSON.parse(line);
  if (duty) duties.set(id, duty);
  else duties.delete(id);
}
const left = [...duties.values()].reverse();
setTimeout(() => process.exit(1), maxCleaningMs).unref();

for (const [from, to] of left.flatMap((duty) => duty.renames ?? [])) {
  if (existsSync(from)) renameSync(from, to);
}

// Processes are ended before folders and schemas are removed, because they may still have a database open there.
let groups = left.flatMap((duty) => duty.group ?? []).filter((pid) => signalGroup(pid, "SIGTERM"));
for (let waitedMs = 0; groups.length > 0 && waitedMs < stopGraceMs; waitedMs += 20) {
  await sleep(20);
  groups = groups.filter((pid) => signalGroup(pid, 0));
}
for (const pid of groups) signalGroup(pid, "SIGKILL");

await Promise.allSettled(
  left.map(async ({ remove = [], postgres }) => {
    for (const path of remove) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    if (!postgres) return;
    const client = new (await import("pg")).Client(postgres.url);
    await client.connect();
    await client.query(postgres.sql).finally(() => client.end());
  }),
);
