import type { Json } from "./encode.ts";

/** JSON for a library or a browser to read. Refuses what `JSON.stringify` would silently empty. */
export function plainJson(value: unknown, what: string): Json {
  const paths = new Map<unknown, string>();
  const text = JSON.stringify(value, function (this: object, key, item: unknown) {
    if (typeof item === "bigint" && Number.isSafeInteger(Number(item))) return Number(item);
    const pathTo = (): string =>
      `${paths.get(this) ?? ""}${Array.isArray(this) ? `[${key}]` : key && `.${key}`}`;
    // `toJSON` has already turned an invalid Date into null.
    const problem = describeLoss(item ?? Reflect.get(this, key));
    if (problem) {
      const path = pathTo().replace(/^\./, "");
      throw new Error(`${what} must be JSON, but has ${problem}${path && ` at "${path}"`}.`);
    }
    if (typeof item === "object") paths.set(item, pathTo());
    return item;
  });
  return JSON.parse(text ?? "null") as Json;
}

function describeLoss(item: unknown): string | undefined {
  if (typeof item === "number") return Number.isFinite(item) ? undefined : String(item);
  if (item instanceof Date) return "an invalid Date";
  if (["function", "symbol", "bigint"].includes(typeof item)) return `a ${typeof item}`;
  const type = [Promise, Map, Set].find((each) => item instanceof each);
  return type && `a ${type.name}`;
}
