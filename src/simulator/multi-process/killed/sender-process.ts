// One pass of a sender, in a process that knows nothing of the passes before it.

import { type PassLinks, tracedPass } from "../../driver/actors.ts";
import type { Address } from "../../driver/store.ts";
import { withStore } from "../../driver/store.ts";
import { databaseAt } from "../../in-process/stores/address.ts";
import type { Job, Outcome } from "../../language/protocol.ts";
import { connectToParent } from "../processes/parent.ts";
import { type ProtocolSource, protocolOf } from "../processes/protocol-source.ts";
import { type RecordingFunctions, remoteRecording } from "../processes/remote-recording.ts";

export interface SenderProcess {
  pass(source: ProtocolSource, orchestrator: Address, job: Job): Promise<Outcome>;
}

export type SenderParent = RecordingFunctions & Required<PassLinks>;

export function main(): void {
  const parent = connectToParent<SenderParent, SenderProcess>({
    pass(source, orchestrator, job): Promise<Outcome> {
      const protocol = protocolOf(source);
      const recording = remoteRecording(parent, protocol);
      return withStore(databaseAt(orchestrator, protocol.sender.tables), (store) =>
        tracedPass(recording, store, 1, job, {
          transport: parent.transport,
          reach: parent.reach,
          beforeStep: parent.beforeStep,
        }),
      );
    },
  });
}
