import { createHash } from "node:crypto";

/** Gives numbers from 0 up to, but not including, 1. */
export type Random = () => number;

export function seededRandom(seed: string): Random {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
