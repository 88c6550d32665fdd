// A trace, a clock and counters that stay in the parent while its children come and go.
import type { BirpcReturn } from "birpc";
import type { Protocol } from "../../language/protocol.ts";
import type { World } from "../../live/cases/actors.ts";

export type WorldFunctions = Omit<World, "protocol" | "intentId">;

/** What the parent offers. */
export function functionsOf(world: World): WorldFunctions {
  return {
    emit: (event) => world.emit(event),
    now: () => world.now(),
    freshId: () => world.freshId(),
    nextRequestNumber: () => world.nextRequestNumber(),
  };
}

/** What a child makes of it. An event needs no answer: the channel keeps messages in order. */
export function remoteWorld(
  parent: Pick<BirpcReturn<WorldFunctions>, keyof WorldFunctions>,
  protocol: Protocol,
  intentId: string,
): World {
  return {
    protocol,
    intentId,
    emit: (event) => void parent.emit.asEvent(event),
    now: () => parent.now(),
    freshId: () => parent.freshId(),
    nextRequestNumber: () => parent.nextRequestNumber(),
  };
}
