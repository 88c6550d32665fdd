// The program of a chapter's process.
import { readFileSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { setHost } from "../../../common/host.ts";
import { hashContent } from "../../../notebook/read-file.ts";
import { namesFalseClaim, setSession } from "../../../notebook/session.ts";
import type { Job } from "../events.ts";
import { captureConsole } from "./capture-console.ts";
import { Recorder } from "./recorder.ts";
import { errorOfSnippet, SnippetHooks } from "./snippet-hooks.ts";

const cleanupLimitMs = 10_000;
const leftoverLimitMs = 2000;

const job = JSON.parse(readFileSync(0, "utf8")) as Job;
const recorder = new Recorder(job);
const hooks = new SnippetHooks(recorder);
const cleanups: (() => Promise<void> | void)[] = [];
const exit = process.exit.bind(process);
let cleaning: Promise<void> | undefined;

process.chdir(job.chaptersDir);
// A chapter may pass these flags on to a worker thread, which refuses those of V8.
process.execArgv = process.execArgv.filter((flag) => !flag.startsWith("--v8-"));
Error.stackTraceLimit = 100;
Object.assign(globalThis, { __snippets: hooks });
setSession({
  chaptersDir: job.chaptersDir,
  emit: (output) => recorder.emit(output),
  track: (path, hash) => recorder.send({ type: "input", path, hash }),
  expectsFalseClaim: () => namesFalseClaim(hooks.throws),
  refute: (error) => hooks.refute(error),
});
setHost({
  runsDir: job.runsDir,
  postgresUrl: job.postgresUrl,
  recordVersion: (name, version) => recorder.send({ type: "version", name, version }),
  recordCaseDir: (path) => recorder.send({ type: "case", path }),
  recordInput: (path) =>
    recorder.send({ type: "input", path, hash: hashContent(readFileSync(path)) }),
  onFinish: (cleanup) => cleanups.push(cleanup),
});

captureConsole(recorder);
process.exit = () => recorder.abort("The chapter called process.exit() before it had finished.");
process.on("uncaughtException", failUncaught);
process.on("unhandledRejection", failUncaught);
process.on("SIGTERM", stop);
process.on("beforeExit", () => {
  if (!recorder.closed) fail(new Error("This cell awaits a promise that never settles."));
  else if (recorder.silenced) finish();
  else {
    // Let the other listeners run first: node:test sets the exit code in one.
    recorder.silenced = true;
    void setImmediate();
  }
});

import(job.entryUrl).then(close).catch(fail);

/** Waits a moment for work that was not awaited, because it may still fail. */
async function close(): Promise<void> {
  await setImmediate();
  hooks.leave();
  recorder.closed = true;
  await cleanUp();
  // This timer does not keep the process alive. If nothing is pending, "beforeExit" fires first.
  await sleep(leftoverLimitMs, undefined, { ref: false });
  throw new Error(`The chapter ended with ${pendingWork()} still running. Await it or end it.`);
}

function pendingWork(): string {
  const resources = process.getActiveResourcesInfo().join();
  if (resources.includes("Timeout")) return "a timer";
  if (resources.includes("Process")) return "a child process";
  return /TCP|UDP/.test(resources) ? "a server or a connection" : "some work";
}

function finish(): void {
  hooks.leave();
  // Added last, so that an error in the chapter's own exit listener still fails it.
  process.on("exit", () => {
    hooks.leave();
    if (!recorder.failed) recorder.send({ type: "finished" });
  });
  void stop();
}

/** Node reports an uncaught error at the next await, which may be some cells later. */
function failUncaught(thrown: unknown): void {
  const advice =
    "It may come from an earlier cell. Throw an Error instead, and this message will show its line.";
  fail(
    thrown instanceof Error ? thrown : errorOfSnippet(`Thrown: ${inspect(thrown)}\n  ${advice}`),
  );
}

function fail(error: unknown): void {
  recorder.fail(error);
  void stop();
}

async function stop(): Promise<void> {
  await cleanUp();
  try {
    exit();
  } catch (error) {
    recorder.fail(error);
    exit();
  }
}

function cleanUp(): Promise<void> {
  cleaning ??= new Promise((resolve) => {
    const limit = setTimeout(resolve, cleanupLimitMs);
    void runCleanups().then(() => resolve(clearTimeout(limit)));
  });
  return cleaning;
}

async function runCleanups(): Promise<void> {
  for (let cleanup = cleanups.pop(); cleanup; cleanup = cleanups.pop()) {
    try {
      await cleanup();
    } catch (error) {
      recorder.fail(error);
    }
  }
}
