import { splitAccessPath } from "vega";
import { isRecord, type Json } from "../../../../notebook/values/encode.ts";
import type { DataSet, Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import { pathsIn } from "./expressions.ts";
import { FieldUse, locate } from "./field-use.ts";
import type { Spec } from "./spec-names.ts";

/** Keeps the rows that it sees, by their key. */
class KeyUse extends FieldUse {
  readonly rows: Map<string, Row[]> = new Map();

  override see(row: Row): void {
    super.see(row);
    const key = this.valueIn(row) ?? null;
    if (key === null) return;
    const same = this.rows.get(String(key));
    if (same) same.push(row);
    else this.rows.set(String(key), [row]);
  }
}

/** If a key is missing, Vega gives null. If it occurs twice, Vega takes the last row. */
class LookupUse extends KeyUse {
  /** Checks the key in the other data set, so it must be given that set's rows. */
  readonly table: KeyUse;
  private readonly wanted: string[][];
  private readonly mayMiss: boolean;

  constructor(step: Step, transforms: Spec[]) {
    const [field] = step.fields as [string];
    super(splitAccessPath(field), "in every row");
    this.table = new KeyUse(splitAccessPath(String(step.key)), "in some row");
    this.wanted = ((step.values ?? []) as string[]).map((name) => splitAccessPath(name));
    const outputs = [step.as ?? step.values].flat();
    this.mayMiss = transforms.some(
      (each) =>
        (each.lookup === field && "default" in each) ||
        fieldsTested([each.filter ?? null, each.calculate ?? null]).some((name) =>
          outputs.includes(name),
        ),
    );
  }

  override check(): void {
    this.table.check();
    for (const [key, rows] of this.rows) {
      const reason = this.faultOf(this.table.rows.get(key) ?? [], rows[0] as Row);
      if (reason) this.refuse(rows[0] as Row, reason);
    }
    super.check();
  }

  private faultOf(found: Row[], row: Row): string | undefined {
    const answers = found.map((match) =>
      this.wanted.map((path) => locate(match, path)).map(({ holder, key }) => holder[key]),
    );
    const versions = this.wanted.length > 0 ? answers : found;
    if (found.length > 1 && new Set(versions.map((each) => JSON.stringify(each))).size > 1) {
      return "which the lookup finds in several rows that differ. Keep one row for each key.";
    }
    // A map has shapes for more places than there is data for.
    if (this.mayMiss || row.type === "Feature") return undefined;
    if (found.length === 0) {
      return 'which the lookup does not find. Add it there, or give the lookup "default": null for a gap.';
    }
    const lacking = this.wanted[answers[0]?.indexOf(undefined) ?? -1];
    return (
      lacking && `and the row that it finds has no "${lacking.join(".")}". Write null for a gap.`
    );
  }
}

/** The check of each lookup step. `transforms` are all that the author wrote. */
export function lookupUses(dataSets: DataSet[], transforms: Spec[]): Map<Step, LookupUse> {
  // A lookup of a parameter reads whatever is selected.
  const keys = transforms.flatMap(({ lookup, from }) => (Object(from).data ? [lookup] : []));
  return new Map(
    dataSets
      .flatMap(({ transform }) => transform ?? [])
      .filter(({ type, fields }) => type === "lookup" && keys.includes(String(fields)))
      .map((step) => [step, new LookupUse(step, transforms)]),
  );
}

/** The fields that the author's own filters and expressions read. */
function fieldsTested(part: Json | undefined): string[] {
  if (typeof part === "string") return pathsIn(part).map(([name = ""]) => name);
  if (Array.isArray(part)) return part.flatMap(fieldsTested);
  if (!isRecord(part)) return [];
  if (part.field !== undefined) return splitAccessPath(String(part.field)).slice(0, 1);
  return [part.and, part.or, part.not].flatMap(fieldsTested);
}
