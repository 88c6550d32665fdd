import { isRecord, type Json } from "./encode.ts";

interface ValueDifference {
  /** Such as `[2].effects`; empty for the value as a whole. */
  path: string;
  left: Json | undefined;
  right: Json | undefined;
}

/** The first `limit` places at which two values differ. */
export function differences(
  left: Json | undefined,
  right: Json | undefined,
  limit: number,
): ValueDifference[] {
  const found: ValueDifference[] = [];
  function visit(a: Json | undefined, b: Json | undefined, path: string): void {
    if (a === b || found.length >= limit) return;
    if (Array.isArray(a) && Array.isArray(b)) {
      for (let i = 0; i < Math.max(a.length, b.length); i++) visit(a[i], b[i], `${path}[${i}]`);
    } else if (isRecord(a) && isRecord(b) && a.$type === b.$type) {
      const [ofA, ofB] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
      for (const key of new Set([...ofA.keys(), ...ofB.keys()])) {
        const isWrapper = a.$type !== undefined && key === "value";
        visit(ofA.get(key), ofB.get(key), isWrapper ? path : `${path}.${key}`);
      }
    } else {
      found.push({ path, left: a, right: b });
    }
  }
  visit(left, right, "");
  return found;
}
