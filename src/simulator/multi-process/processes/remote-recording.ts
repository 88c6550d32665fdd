// A trace, a clock and counters that stay in the parent while its children come and go.
import type { BirpcReturn } from "birpc";
import type { Recording } from "../../driver/actors.ts";
import type { Protocol } from "../../language/protocol.ts";

export type RecordingFunctions = Omit<Recording, "protocol">;

/** The parent's side: the functions that a child can call. */
export function functionsOf(recording: Recording): RecordingFunctions {
  return {
    emit: (event) => recording.emit(event),
    now: () => recording.now(),
    freshId: () => recording.freshId(),
    nextRequestNumber: () => recording.nextRequestNumber(),
  };
}

/** The child's side. An event needs no answer, since the channel keeps messages in order. */
export function remoteRecording(
  parent: Pick<BirpcReturn<RecordingFunctions>, keyof RecordingFunctions>,
  protocol: Protocol,
): Recording {
  return {
    protocol,
    emit: (event) => void parent.emit.asEvent(event),
    now: () => parent.now(),
    freshId: () => parent.freshId(),
    nextRequestNumber: () => parent.nextRequestNumber(),
  };
}
