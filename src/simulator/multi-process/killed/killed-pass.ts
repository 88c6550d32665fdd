import deferred from "p-defer";
import { inProcessLinks, type PassRunner } from "../../driver/exception-pass.ts";
import { withChildren } from "../processes/children.ts";
import { programOf } from "../processes/program.ts";
import type { ProtocolSource } from "../processes/protocol-source.ts";
import { functionsOf } from "../processes/remote-recording.ts";
import { addressOf } from "../processes/shared-case.ts";
import type { SenderParent, SenderProcess } from "./sender-process.ts";

/** Each pass is a new process. At the boundary it waits for an answer, and gets SIGKILL. */
export function passWithKill(source: ProtocolSource): PassRunner {
  return async (setup, recorder, job, cut) => {
    const program = await programOf("killed/sender-process.ts");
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
      const pass = sender.remote.pass(source, addressOf(setup, "orchestrator"), job);
      const outcome = await Promise.race([pass, atCut.promise]);
      if (outcome === "interrupted") {
        recordCrash({ boundary: cut, signal: await sender.kill() });
      }
      return outcome;
    });
  };
}
