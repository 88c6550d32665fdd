// A sender that calls the warehouse over HTTP, and asks its parent where and when.

import type { Request } from "../../language/messages.ts";
import type { Job, Outcome } from "../../language/protocol.ts";
import { tracedPass } from "../../live/cases/actors.ts";
import { type Address, databaseAt } from "../../live/stores/address.ts";
import { withStore } from "../../model/store.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { type Call, callWarehouse } from "../service/client.ts";
import { connectToParent } from "./parent.ts";
import { type RecordingFunctions, remoteRecording } from "./remote-recording.ts";

export interface RelayProcess {
  pass(protocolName: string, orchestrator: Address, worker: number, job: Job): Promise<Outcome>;
}

export interface RelayParent extends RecordingFunctions {
  portFor(body: Request, request: number): Promise<number>;
  called(request: number, call: Call): void;
}

export function main(): void {
  const parent = connectToParent<RelayParent, RelayProcess>({
    pass(protocolName, orchestrator, worker, job): Promise<Outcome> {
      const protocol = resolveProtocol(protocolName);
      return withStore(databaseAt(orchestrator, protocol.sender.tables), (store) =>
        tracedPass(remoteRecording(parent, protocol, job.intentId), store, worker, job, {
          async transport(body, request) {
            const call = await callWarehouse(await parent.portFor(body, request), body);
            await parent.called(request, call);
            return call.reply;
          },
          reach() {},
        }),
      );
    },
  });
}
