// A misspelt key would never run, and the protocol would look safe. So every key is checked.
import { checkChoice, checkWholeNumber } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { checkRequest, type Intent } from "./messages.ts";
import { intentsOf, statusTable, tablesOf } from "./observer.ts";
import { violationNames } from "./properties.ts";
import type { Properties, Protocol, Receiver, Sender } from "./protocol.ts";
import { handlersOf } from "./rules.ts";

const MAX_INTENTS = 8;

export function checkProtocol(protocol: Protocol): void {
  const { name, sender, receiver } = protocol ?? {};
  const isComplete =
    typeof name === "string" &&
    typeof sender?.pass === "function" &&
    Array.isArray(sender.tables) &&
    Array.isArray(receiver?.tables);
  if (!isComplete) {
    throw new UsageError(
      "A protocol is { name, sender: { tables, pass }, receiver: { tables, reserve } }.",
    );
  }
  const keys = ["name", "sender", "receiver", "intent", "intents", "properties"];
  checkKeys("protocol", protocol, keys);
  checkTables(protocol);
  checkSender(sender);
  checkReceiver(receiver);
  checkIntents(protocol);
  checkProperties(protocol.properties ?? {});
}

function checkTables(protocol: Protocol): void {
  for (const side of ["orchestrator", "warehouse"] as const) {
    const tables = tablesOf(protocol, side);
    if (!tables.every((table) => table?.columns)) {
      throw new UsageError(`Each table of the ${side} comes from defineTable or defineLog.`);
    }
    const twice = firstRepeated(tables.map((table) => table.name));
    if (twice)
      throw new UsageError(`The ${side} of ${protocol.name} has two tables named ${twice}.`);
  }
  if (statusTable(protocol.sender)) return;
  throw new UsageError(
    `The sender of ${protocol.name} needs a table with the columns intent and status.`,
  );
}

function checkSender(sender: Sender): void {
  const times = ["retryDelaySeconds", "longestPauseSeconds"] as const;
  checkKeys("sender", sender, ["tables", "pass", "record", "done", ...times, "on"]);
  checkKeys("sender.on", sender.on ?? {}, ["crash", "timeout", "lease-expiry"]);
  checkFunctions("sender.on", sender.on ?? {});
  for (const time of times) checkWholeNumber(time, sender[time] ?? 0, 0);
}

function checkReceiver(receiver: Receiver): void {
  const keys = ["tables", "reserve", "lookup", "handlers", "on"];
  const misplaced = Object.entries(receiver).find(
    ([key, value]) => !keys.includes(key) && typeof value === "function",
  );
  if (misplaced) {
    throw new UsageError(
      `A receiver has no key "${misplaced[0]}". A handler that is not reserve or lookup goes ` +
        `under handlers: { ${misplaced[0]} }.`,
    );
  }
  checkKeys("receiver", receiver, keys);
  checkKeys("receiver.on", receiver.on ?? {}, ["receiver-crash", "receipt-expiry"]);
  checkFunctions("receiver.on", receiver.on ?? {});
  checkFunctions("receiver", handlersOf(receiver));
  if (Object.keys(handlersOf(receiver)).length === 0) {
    throw new UsageError("A receiver needs a handler: reserve, or others under handlers.");
  }
}

function checkIntents(protocol: Protocol): void {
  const { intent, intents, sender } = protocol;
  if (intent && intents) throw new UsageError("A protocol has intent or intents, but not both.");
  if (intents && typeof sender.record !== "function") {
    throw new UsageError("With intents, the sender needs record(intent), as queueSender has.");
  }
  const all = intentsOf(protocol);
  checkWholeNumber("The number of intents", Array.isArray(all) ? all.length : all, 1, MAX_INTENTS);
  for (const [index, each] of all.entries()) checkIntent(each, all.slice(0, index));
}

function checkIntent(intent: Intent, earlier: readonly Intent[]): void {
  try {
    checkRequest({ ...intent, kind: intent.kind ?? "reserve", intent: intent.id });
  } catch {
    throw new UsageError(
      "An intent is { id, tenant, key, parameters }, where parameters is an object and the " +
        "others are strings.",
    );
  }
  checkKeys("intent", intent, ["id", "tenant", "key", "parameters", "kind", "after"]);
  const ids = earlier.map(({ id }) => id);
  if (ids.includes(intent.id)) throw new UsageError(`Two intents have the id "${intent.id}".`);
  if (intent.after !== undefined) checkChoice("earlier intent", intent.after, ids);
}

function checkProperties(properties: Properties): void {
  checkKeys("properties", properties, ["always", "atRest", "sometimes", "without"]);
  const { without = [], ...kinds } = properties;
  if (!Array.isArray(without)) throw new UsageError('without is a list, such as ["lost"].');
  for (const name of without) checkChoice("default property", name, violationNames);
  for (const [kind, named = {}] of Object.entries(kinds)) {
    if (typeof named !== "object") {
      throw new UsageError(`properties.${kind} maps names to functions: { "name": (rows) => … }.`);
    }
    checkFunctions(`properties.${kind}`, named);
  }
  const names = Object.values(kinds).flatMap((named) => Object.keys(named ?? {}));
  const twice = firstRepeated([...violationNames, ...names]);
  if (twice) throw new UsageError(`Two properties are named "${twice}".`);
}

function checkKeys(owner: string, value: object, keys: readonly string[]): void {
  for (const key of Object.keys(value)) checkChoice(`${owner} key`, key, keys);
}

function checkFunctions(owner: string, functions: object): void {
  for (const [name, value] of Object.entries(functions)) {
    if (value === undefined || typeof value === "function") continue;
    throw new UsageError(`"${name}" in ${owner} must be a function.`);
  }
}

function firstRepeated(names: readonly string[]): string | undefined {
  return names.find((name, index) => names.indexOf(name) !== index);
}
