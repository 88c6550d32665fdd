import { Bound } from "./bounds.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** JSON for a value. What JSON lacks becomes `{ "$type": name, "value": … }`, so nothing is lost. */
export function encode(value: unknown, parents: Set<object> = new Set()): Json {
  switch (typeof value) {
    case "string":
    case "boolean":
      return value;
    case "number":
      if (Object.is(value, -0)) return tagged("number", "-0");
      return Number.isFinite(value) ? value : tagged("number", String(value));
    case "bigint":
      return tagged("bigint", String(value));
    case "undefined":
      return tagged("undefined", null);
    case "object":
      break;
    default:
      throw new Error(`A ${typeof value} cannot be stored in a report.`);
  }
  if (value === null) return null;
  if (parents.has(value)) throw new Error("A value that contains itself cannot be stored.");
  parents.add(value);
  const encoded = encodeObject(value, (inner) => encode(inner, parents));
  parents.delete(value);
  return encoded;
}

function encodeObject(value: object, inner: (value: unknown) => Json): Json {
  if (value instanceof Bound) return tagged("bound", value.text);
  if (value instanceof URL) return tagged("URL", value.href);
  const classes = classesOf(value);
  const own = classes.filter((each) => !isBuiltIn(each));
  if (own.some(hasPrivateMembers)) refuse(value.constructor.name, "has private members");
  if (own.some(hasMethods)) refuse(value.constructor.name, "has methods or getters");
  if (Array.isArray(value)) return Array.from(value, (item) => inner(item));
  if (value instanceof Map) return tagged("Map", inner([...value]));
  if (value instanceof Set) return tagged("Set", inner([...value]));
  if (value instanceof Date) return tagged("Date", value.toJSON());
  if (value instanceof RegExp) return tagged("RegExp", String(value));
  if (value instanceof Promise) throw new Error("This value is a promise. Is an await missing?");
  if (value instanceof Error) return tagged("Error", inner(errorFields(value)));
  const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
    return tagged(type, inner([...(value as Uint8Array)]));
  }
  const entries = Object.entries(value).map(([key, item]): [string, Json] => [key, inner(item)]);
  if (classes.length > 0) {
    // Two objects with no visible fields would always compare equal, whatever their hidden state.
    const showsAll = entries.length > 0 && entries.length === Reflect.ownKeys(value).length;
    const name = type === "Object" ? value.constructor.name : type;
    if (type !== "Object" || !showsAll) refuse(name, "may hide its state");
  } else if (Object.getOwnPropertySymbols({ ...value }).length > 0) {
    refuse(type, "has a symbol as a key");
  }
  return Object.hasOwn(value, "$type") ? tagged("Object", entries) : Object.fromEntries(entries);
}

/** `cause` and `errors` are not enumerable, so they are asked for by name. */
function errorFields(error: Error): object {
  const names = [...Object.keys(error), "name", "message", "cause", "errors"];
  const present = names.filter((name) => name in error);
  return Object.fromEntries(present.map((name) => [name, Reflect.get(error, name)]));
}

/** The prototypes of a value, without those of a plain object or array. */
export function classesOf(value: object): object[] {
  const prototype: object | null = Object.getPrototypeOf(value);
  const isPlain = !prototype || prototype === Object.prototype || prototype === Array.prototype;
  return isPlain ? [] : [prototype, ...classesOf(prototype)];
}

/** `#private` members can be found only in the source text of the class. */
function hasPrivateMembers(prototype: object): boolean {
  return /\.#[\p{L}_$]/u.test(String(prototype.constructor));
}

/** A method can return state that no field holds, such as an entry of a WeakMap. */
function hasMethods(prototype: object): boolean {
  return Object.entries(Object.getOwnPropertyDescriptors(prototype)).some(
    ([name, { get, value }]) => name !== "constructor" && (get || typeof value === "function"),
  );
}

function isBuiltIn({ constructor: type }: object): boolean {
  return type === Buffer || String(type).includes("[native code]");
}

function refuse(type: string, reason: string): never {
  throw new Error(
    `A value of type ${type} cannot be stored without loss, because it ${reason}. ` +
      "Turn it into plain data first, as with { ...value }.",
  );
}

function tagged(type: string, value: Json): Json {
  return { $type: type, value };
}

export function hasBounds(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (isRecord(value) && value.$type === "bound") || Object.values(value).some(hasBounds);
}

export function isRecord(value: Json | undefined): value is { [key: string]: Json } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
