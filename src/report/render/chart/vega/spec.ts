import type { Json } from "../../../../notebook/values/encode.ts";

/** A Vega-Lite specification, the Vega one that it is compiled to, or any object inside either. */
export type Spec = { [key: string]: Json };

/** Every object in a specification, at any depth. The rows of its data are left out. */
export function objectsIn(part: Json | undefined, found: Spec[] = []): Spec[] {
  if (typeof part !== "object" || part === null) return found;
  if (!Array.isArray(part)) found.push(part);
  for (const key of Object.keys(part)) {
    if (key !== "values" && key !== "datasets" && key !== "usermeta")
      objectsIn((part as Spec)[key], found);
  }
  return found;
}

/** The strings of a property that holds one, a list of them, or none. */
export function stringsIn(property: unknown): string[] {
  return [property].flat().filter((each) => typeof each === "string");
}
