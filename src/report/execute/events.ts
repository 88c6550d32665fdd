import type { Output } from "../../notebook/outputs.ts";

/** What the runner reads from its standard input. */
export interface Job {
  entryUrl: string;
  chaptersDir: string;
  runsDir: string;
  eventsPath: string;
  postgresUrl?: string;
}

/**
 * What the runner appends to the events file, a line each. The writes are synchronous, so the file
 * tells how far a chapter got even if it then spun until it was killed.
 */
export type RunEvent =
  | { type: "snippet"; index: number }
  | { type: "output"; output: Output; stack?: string }
  | { type: "input"; path: string; hash: string }
  | { type: "case"; path: string }
  | { type: "reached"; mark: string }
  | { type: "version"; name: string; version: string }
  | { type: "failed"; message: string; stack: string }
  | { type: "finished" };
