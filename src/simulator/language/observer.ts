// What every driver may know about a protocol's rows. It reads them and never writes.
import { effects } from "./effects.ts";
import { defaultIntent, type Intent } from "./messages.ts";
import type { Protocol, Sender, Side } from "./protocol.ts";
import type { Row, Rows, TableSchema } from "./rows.ts";

export function tablesOf(protocol: Protocol, side: Side): readonly TableSchema[] {
  if (side === "orchestrator") return protocol.sender.tables;
  return [...protocol.receiver.tables.filter((table) => table !== effects), effects];
}

export function intentsOf(protocol: Protocol): readonly Intent[] {
  return protocol.intents ?? [protocol.intent ?? defaultIntent];
}

export function effectsIn(warehouse: Rows): readonly Row[] {
  return warehouse[effects.name] ?? [];
}

/** N for each intent. With only one intent, every effect counts, whatever id it names. */
export function countEffects(warehouse: Rows, intents: readonly Intent[]): number[] {
  if (intents.length === 1) return [effectsIn(warehouse).length];
  const counts = new Map<unknown, number>();
  for (const { intent } of effectsIn(warehouse)) counts.set(intent, (counts.get(intent) ?? 0) + 1);
  return intents.map(({ id }) => counts.get(id) ?? 0);
}

export function statusTable(sender: Sender): TableSchema | undefined {
  return sender.tables.find(({ columns }) => "intent" in columns && "status" in columns);
}

export const DEFAULT_DONE = "done";

/** The status that claims success. */
export function doneOf(sender: Sender): string {
  return sender.done ?? DEFAULT_DONE;
}

/** What the orchestrator has recorded about each intent, or null where it has recorded nothing. */
export function statusesOf(
  sender: Sender,
  orchestrator: Rows,
  intents: readonly Pick<Intent, "id">[],
): (string | null)[] {
  const rows = orchestrator[statusTable(sender)?.name ?? ""] ?? [];
  const latest = new Map(rows.map((row) => [row.intent, String(row.status)]));
  return intents.map(({ id }) => latest.get(id) ?? null);
}

export function isRecorded(sender: Sender, orchestrator: Rows, id: string): boolean {
  return statusesOf(sender, orchestrator, [{ id }])[0] !== null;
}
