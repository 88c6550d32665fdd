import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { cleanUpIfKilled } from "./janitor.ts";
import { signalGroup, stopGraceMs } from "./process-group.js";

const maxStderrCharacters = 16_000;

/**
 * For the environment of a Node child that needs no TLS. With this variable set, Node reads every
 * root certificate first, which triples its start-up time.
 */
export const noCertificates: NodeJS.ProcessEnv = { NODE_EXTRA_CA_CERTS: undefined };

export interface Ending {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  /** The end of its standard error if that is a pipe, or why it could not start. */
  readonly stderr: string;
}

export interface Child {
  readonly process: ChildProcess;
  /** Resolves when the child has ended and its last output has arrived. It never rejects. */
  readonly ended: Promise<Ending>;
  /** SIGKILL for the child and all that it started. */
  kill(): Promise<Ending>;
  /** SIGTERM for the child, and `kill` if it has not ended after a moment. */
  stop(): Promise<Ending>;
}

/** Starts a child in a process group of its own. The group ends when the child or this process does. */
export function startChild(command: string, args: string[], options: SpawnOptions = {}): Child {
  // On Windows, what a detached process starts would open a console window.
  const detached = process.platform !== "win32";
  const child = spawn(command, args, { ...options, detached, windowsHide: true });
  let group = child.pid;
  const release = cleanUpIfKilled({ group });
  const killGroup = (): unknown => group && signalGroup(group, "SIGKILL");
  let stderr = "";
  const note = (text: unknown): void => {
    stderr = (stderr + text).slice(-maxStderrCharacters);
  };
  child.on("error", note).stderr?.on("data", note);
  // A child that died at once is reported by how it ended, not by this broken pipe.
  child.stdin?.on("error", () => {});
  child.on("exit", () => {
    killGroup();
    // The system may now give this process id to another process.
    group = undefined;
    release();
    // A process that has left the group could keep the pipes open for ever.
    setTimeout(() => child.stdio.map((pipe) => pipe?.destroy()), stopGraceMs).unref();
  });
  const ended = new Promise<Ending>((resolve) =>
    child.on("close", (code, signal) => resolve({ code, signal, stderr })),
  );
  return {
    process: child,
    ended,
    kill() {
      killGroup();
      return ended;
    },
    stop() {
      child.kill("SIGTERM");
      setTimeout(killGroup, stopGraceMs).unref();
      return ended;
    },
  };
}
