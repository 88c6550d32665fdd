// What "correct" means. The explorer, run, replay, the playground and the soak all ask here.
import { UsageError } from "../../common/errors.ts";
import { canonicalJson, copyOf, type Intent } from "./messages.ts";
import { countEffects, doneOf, effectsIn, intentsOf, statusesOf } from "./observer.ts";
import type { AllRows, NamedProperties, Protocol } from "./protocol.ts";

/** The default properties, each named after its violation. */
export const violationNames = ["duplicate", "lost", "unresolved", "stuck", "wrong-effect"] as const;
export type ViolationName = (typeof violationNames)[number];

const MEANINGS: Readonly<Record<ViolationName, string>> = {
  duplicate: "The warehouse has acted more than once on one intent.",
  lost: "The record claims success, but the warehouse has no effect.",
  unresolved: "Everyone has stopped, and the record does not claim success.",
  stuck: "This run can never end, even if time passes and leases end.",
  "wrong-effect": "An effect has a tenant, parameters or an intent that nobody submitted.",
};

export interface IntentResult {
  readonly id: string;
  /** N: the number of effects in the warehouse. */
  readonly effects: number;
  /** What the orchestrator's record says, or null if there is none. */
  readonly status: string | null;
}

export function resultsOf(protocol: Protocol, rows: AllRows): IntentResult[] {
  const intents = intentsOf(protocol);
  const counts = countEffects(rows.warehouse, intents);
  const statuses = statusesOf(protocol.sender, rows.orchestrator, intents);
  return intents.map(({ id }, index) => ({
    id,
    effects: counts[index] ?? 0,
    status: statuses[index] ?? null,
  }));
}

/** The default properties that one intent violates. */
export function violationsOfIntent(
  { sender }: Protocol,
  { effects, status }: IntentResult,
  atRest: boolean,
): ViolationName[] {
  const found: ViolationName[] = effects >= 2 ? ["duplicate"] : [];
  if (!atRest) return found;
  if (status !== doneOf(sender)) found.push("unresolved");
  else if (effects === 0) found.push("lost");
  return found;
}

export function countWrongEffects(protocol: Protocol, { warehouse }: AllRows): number {
  if (effectsIn(warehouse).length === 0) return 0;
  const submitted = new Set(intentsOf(protocol).map(wordingOf));
  return effectsIn(warehouse).filter(
    ({ intent, tenant, parameters }) =>
      !submitted.has(JSON.stringify([intent, tenant, parameters])),
  ).length;
}

function wordingOf({ id, tenant, parameters }: Intent): string {
  return JSON.stringify([id, tenant, canonicalJson(parameters)]);
}

/** What these rows violate by themselves. Only a search can judge `stuck` and `sometimes`. */
export function violationsIn(protocol: Protocol, rows: AllRows, atRest: boolean): string[] {
  const { always = {}, atRest: atTheEnd = {} } = protocol.properties ?? {};
  const found = new Set<string>([
    ...resultsOf(protocol, rows).flatMap((result) => violationsOfIntent(protocol, result, atRest)),
    ...(countWrongEffects(protocol, rows) > 0 ? ["wrong-effect"] : []),
    ...namesWhere(false, always, rows),
    ...(atRest ? namesWhere(false, atTheEnd, rows) : []),
  ]);
  return found.size === 0 ? [] : propertyNamesOf(protocol).filter((name) => found.has(name));
}

/** What a whole run violates. An `always` property stays violated, even if a later step mends it. */
export function violationsOfRun(
  protocol: Protocol,
  earlierRows: () => readonly AllRows[],
  lastRows: AllRows,
  atRest: boolean,
): string[] {
  const always = protocol.properties?.always;
  const earlier = always ? earlierRows().flatMap((rows) => namesWhere(false, always, rows)) : [];
  const found = new Set([...earlier, ...violationsIn(protocol, lastRows, atRest)]);
  return propertyNamesOf(protocol).filter((name) => found.has(name));
}

/** The `sometimes` properties that these rows reach. */
export function reachedIn({ properties }: Protocol, rows: AllRows): string[] {
  return namesWhere(true, properties?.sometimes ?? {}, rows);
}

/** Everything that is checked for this protocol. */
export function propertyNamesOf(protocol: Protocol): string[] {
  const without = protocol.properties?.without ?? [];
  const defaults = violationNames.filter((name) => !without.includes(name));
  return [...defaults, ...ownPropertiesOf(protocol)];
}

export function ownPropertiesOf({ properties = {} }: Protocol): string[] {
  return Object.keys({ ...properties.always, ...properties.atRest, ...properties.sometimes });
}

/** A violation in one sentence. */
export function meaningOf({ properties = {} }: Protocol, name: string): string {
  if (Object.hasOwn(MEANINGS, name)) return MEANINGS[name as ViolationName];
  if (Object.hasOwn(properties.always ?? {}, name))
    return "This must always hold, and it was broken.";
  return Object.hasOwn(properties.atRest ?? {}, name)
    ? "Everyone has stopped, and this does not hold."
    : "This must be reached, and no schedule within the bounds reaches it.";
}

function namesWhere(wanted: boolean, properties: NamedProperties, rows: AllRows): string[] {
  return Object.keys(properties).filter((name) => {
    // A copy, so that a property which sorts its rows changes no database.
    const holds: unknown = properties[name]?.(copyOf(rows));
    if (typeof holds === "boolean") return holds === wanted;
    throw new UsageError(`The property "${name}" must return true or false, not ${String(holds)}.`);
  });
}
