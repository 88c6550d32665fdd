// What a trace notes after each transaction: the record's status, or the number of effects.
import type { Intent } from "../language/messages.ts";
import { countEffects, effectsIn, intentsOf, statusesOf } from "../language/observer.ts";
import type { Protocol, Side } from "../language/protocol.ts";
import type { Rows } from "../language/rows.ts";
import type { Observation } from "./trace.ts";

export function observe(protocol: Protocol, side: Side, rows: Rows): Observation {
  const intents = intentsOf(protocol);
  const areSeveral = intents.length > 1;
  if (side === "warehouse") {
    const effects = effectsIn(rows).length;
    return {
      side,
      effects,
      ...(areSeveral && { counts: byId(intents, countEffects(rows, intents)) }),
    };
  }
  const statuses = statusesOf(protocol.sender, rows, intents);
  return {
    side,
    status: sharedStatus(statuses),
    ...(areSeveral && { statuses: byId(intents, statuses) }),
  };
}

/** The status that every intent has, or null if they differ. */
export function sharedStatus(statuses: readonly (string | null)[]): string | null {
  return new Set(statuses).size === 1 ? (statuses[0] ?? null) : null;
}

function byId<T>(intents: readonly Intent[], values: readonly T[]): Record<string, T> {
  return Object.fromEntries(intents.map(({ id }, index) => [id, values[index] as T]));
}
