import { basename } from "node:path";
import { deferred } from "../../../common/deferred.ts";
import { messageOf, UsageError } from "../../../common/errors.ts";
import { inProcessLinks, type PassRunner } from "../../live/cases/exception-pass.ts";
import { withChildren } from "../processes/children.ts";
import { programOf } from "../processes/program.ts";
import { functionsOf } from "../processes/remote-recording.ts";
import { addressOf } from "../processes/shared-case.ts";
import type { SenderParent, SenderProcess } from "./sender-process.ts";

/** Each pass is a new process. At the boundary it waits for an answer, and gets SIGKILL. */
export function passWithKill(module: string | undefined): PassRunner {
  return async (setup, recorder, job, cut) => {
    const program = await programOf("killed/sender-process.ts", module);
    return withChildren(async (children) => {
      const { recordCrash, ...links } = inProcessLinks(setup, recorder);
      const atCut = deferred<"interrupted">();
      const sender = children.start<SenderProcess>(program, {
        ...functionsOf(recorder),
        ...links,
        async reach(boundary) {
          if (boundary !== cut) return;
          atCut.resolve("interrupted");
          await deferred().promise;
        },
      } satisfies SenderParent);
      const pass = sender.remote.pass(setup.protocol.name, addressOf(setup, "orchestrator"), job);
      const outcome = await Promise.race([pass, atCut.promise]);
      if (outcome === "interrupted") {
        recordCrash({ boundary: cut, signal: await sender.kill() });
      }
      return outcome;
    }).catch((error) => {
      // Another process's stack does not travel, so the reader's module is named instead.
      throw module === undefined
        ? error
        : new UsageError(`${basename(module)}: ${messageOf(error)}`);
    });
  };
}
