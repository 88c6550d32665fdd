import { Bound } from "./bounds.ts";
import { classesOf, encode } from "./encode.ts";
import { formatValue } from "./format.ts";
import { canPair } from "./pairing.ts";

/** Stands for a field or an element that one side lacks. */
export const nothing: unique symbol = Symbol("nothing");

interface Mismatch {
  /** Such as `[2].effects`; empty for the value as a whole. */
  path: string;
  observed: unknown;
  expected: unknown;
}

/**
 * The places at which a claim's values differ. Prototypes are ignored, because database rows often
 * lack one. Every kind of object is compared by its contents and then by its fields.
 */
export function* mismatches(
  observed: unknown,
  expected: unknown,
  path: string = "",
  parents: readonly unknown[] = [],
): Generator<Mismatch> {
  if (expected instanceof Bound) {
    if (!expected.admits(observed)) yield { path, observed, expected };
  } else if (!isObject(observed) || !isObject(expected)) {
    if (observed !== expected) yield { path, observed, expected };
  } else if (kindOf(observed) !== kindOf(expected)) {
    yield { path, observed, expected };
  } else if (!parents.includes(observed)) {
    const inside = [...parents, observed];
    if (!haveSameMembers(observed, expected, inside)) yield { path, observed, expected };
    for (const [step, left, right] of pairedFields(observed, expected)) {
      yield* mismatches(left, right, path + step, inside);
    }
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** What two objects must share before their members and fields are worth comparing. */
function kindOf(value: object): string {
  if (value instanceof Bound) return "Bound";
  if (Array.isArray(value)) return "Array";
  if (value instanceof Map) return "Map";
  if (value instanceof Set) return "Set";
  if (ArrayBuffer.isView(value)) return Object.prototype.toString.call(value);
  if (classesOf(value).length === 0) return "Object";
  // This refuses an object that hides its state, also in a field that the results do not store.
  const stored = encode(value);
  const isInstance = Object.prototype.toString.call(value) === "[object Object]";
  return isInstance ? "Object" : formatValue(stored);
}

/** The members of a Set, or the entries of a Map, in any order. */
function haveSameMembers(observed: object, expected: object, parents: readonly unknown[]): boolean {
  if (!(observed instanceof Map || observed instanceof Set)) return true;
  const unmatched = new Map<unknown, unknown>((expected as typeof observed).entries());
  const isSame = (a: unknown, b: unknown): boolean =>
    mismatches(a, b, "", parents).next().done === true;
  // Most members are found by their key, which is quick. Only the rest need a search.
  const rest = [...observed.entries()].filter(
    ([key, value]) =>
      !(unmatched.has(key) && isSame(value, unmatched.get(key)) && unmatched.delete(key)),
  );
  return canPair(rest, [...unmatched], isSame);
}

function* pairedFields(observed: object, expected: object): Generator<[string, unknown, unknown]> {
  if (isList(observed) && isList(expected)) {
    const at = (list: ArrayLike<unknown>, index: number): unknown =>
      index < list.length ? list[index] : nothing;
    for (let index = 0; index < Math.max(observed.length, expected.length); index++) {
      yield [`[${index}]`, at(observed, index), at(expected, index)];
    }
  }
  const [left, right] = [fieldsOf(observed), fieldsOf(expected)];
  for (const name of new Set([...left.keys(), ...right.keys()])) {
    const isShown = left.get(name) || right.get(name);
    // A hidden field, such as one under a symbol, is compared only if both sides have it.
    if (!isShown && !(left.has(name) && right.has(name))) continue;
    const ours = left.has(name) ? Reflect.get(observed, name) : nothing;
    const theirs = right.has(name) ? Reflect.get(expected, name) : nothing;
    if (isShown || typeof ours !== "function") yield [`.${String(name)}`, ours, theirs];
  }
}

export function isList(value: object): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

const matchFields = ["index", "input", "groups", "indices"];

/** An object's fields, without its elements. The value is false for a hidden one. */
export function fieldsOf(value: object): Map<PropertyKey, boolean> {
  const isMatch = isList(value) && Object.hasOwn(value, "input") && Object.hasOwn(value, "groups");
  const fields = new Map<PropertyKey, boolean>();
  for (const name of Reflect.ownKeys(value)) {
    if (typeof name === "symbol") fields.set(name, false);
    else if (!(isList(value) && /^(length|0|[1-9]\d*)$/.test(name))) {
      const isEnumerable = Object.prototype.propertyIsEnumerable.call(value, name);
      fields.set(name, isEnumerable && !(isMatch && matchFields.includes(name)));
    }
  }
  return fields;
}
