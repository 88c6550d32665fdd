import { basename } from "node:path";
import { messageOf } from "../../../common/message-of.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { directLine, type PassRunner } from "../../live/cases/exception-pass.ts";

import { withStore } from "../../model/store.ts";
import { cue } from "./cue.ts";
import { withFleet } from "./fleet.ts";
import { programOf } from "./program.ts";
import { functionsOf } from "./remote-world.ts";
import type { SenderParent, SenderProcess } from "./sender-process.ts";
import { addressOf } from "./shared-site.ts";

/** Each pass is a new process. At the boundary it waits for an answer, and gets SIGKILL. */
export function passWithKill(module: string | undefined): PassRunner {
  return async (site, recorder, job, cut) => {
    const program = await programOf(new URL("./sender-process.ts", import.meta.url), module);
    return withStore(site.databases.warehouse, (warehouse) =>
      withFleet(async (fleet) => {
        const { transport, recordCrash } = directLine(recorder, warehouse);
        const atCut = cue<"interrupted">();
        const sender = fleet.start<SenderProcess>(program, {
          ...functionsOf(recorder),
          transport,
          async reach(boundary) {
            if (boundary !== cut) return;
            atCut.give("interrupted");
            await cue().given;
          },
        } satisfies SenderParent);
        const pass = sender.remote.pass(site.protocol.name, addressOf(site, "orchestrator"), job);
        const outcome = await Promise.race([pass, atCut.given]);
        if (outcome === "interrupted") {
          recordCrash({ boundary: cut, signal: await sender.kill() });
        }
        return outcome;
      }),
    ).catch((error) => {
      // Another process's stack does not travel, so the reader's module is named instead.
      throw module === undefined
        ? error
        : new UsageError(`${basename(module)}: ${messageOf(error)}`);
    });
  };
}
