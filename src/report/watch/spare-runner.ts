import type { Child } from "../../common/processes/child.ts";
import type { Workspace } from "../execute/workspace.ts";

/** Starts a chapter's process ahead of time, so that a save need not wait for Node to start. */
export class SpareRunner {
  readonly #workspace: Workspace;
  #spare?: Child;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Call this only between passes. */
  prepare(): void {
    this.#spare ??= this.#workspace.startRunner();
  }

  startRunner = (): Child => {
    const spare = this.#spare;
    this.#spare = undefined;
    const isAlive = spare?.process.exitCode === null && spare.process.signalCode === null;
    return isAlive ? spare : this.#workspace.startRunner();
  };

  async close(): Promise<void> {
    await this.#spare?.kill();
  }
}
