import { isRecord, type Json } from "../../../notebook/values/encode.ts";

/** A Vega-Lite specification, the Vega one that it is compiled to, or any object inside either. */
export type Spec = { [key: string]: Json };

/** Every object in a specification, at any depth. The rows of its data are left out. */
export function objectsIn(part: Json | undefined): Spec[] {
  if (Array.isArray(part)) return part.flatMap(objectsIn);
  if (!isRecord(part)) return [];
  const { values, datasets, usermeta, ...others } = part;
  return [part, ...Object.values(others).flatMap(objectsIn)];
}

/** The strings of a property that holds one, a list of them, or none. */
export function stringsIn(property: unknown): string[] {
  return [property].flat().filter((each) => typeof each === "string");
}
