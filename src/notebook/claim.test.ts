import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { claim } from "./claim.ts";
import { setSession } from "./session.ts";
import { atLeast, atMost, near } from "./values/bounds.ts";
import { encode } from "./values/encode.ts";
import { formatValue } from "./values/format.ts";

let stored;
setSession({
  emit({ observed }) {
    stored = JSON.parse(JSON.stringify(observed));
  },
  expectsFalseClaim: () => true,
  refute() {},
});

test.each([
  [new Map([[1n, new Set(["a"])]]), 'Map([[1n, Set(["a"])]])'],
  [new Date(0), 'Date("1970-01-01T00:00:00.000Z")'],
  [[-0, null], "[-0, null]"],
  [{ $type: "bigint", value: "1" }, '{ $type: "bigint", value: "1" }'],
  [Buffer.from([1]), "Uint8Array([1])"],
])("stores %o without loss", (value, shown) => {
  claim("It holds", value, structuredClone(value));
  expect(formatValue(stored)).toBe(shown);
});

test("any value can be read back from what a claim shows", () => {
  const values = fc.anything({
    withBigInt: true,
    withMap: true,
    withSet: true,
    key: fc.constantFrom("a", "$type", "b c", "01"),
  });
  const readBack = (text) =>
    new Function("Map", "Set", `return ${text}`)(
      (x) => new Map(x),
      (x) => new Set(x),
    );
  const property = fc.property(values, (value) => {
    expect(readBack(formatValue(JSON.parse(JSON.stringify(encode(value)))))).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("ignores a row's prototype and the order of keys and of a Set", () => {
  claim("Rows", Object.assign(Object.create(null), { a: 1, b: 2 }), { b: 2, a: 1 });
  claim("Sets", new Set([1, 2]), new Set([2, 1]));
  expect(formatValue(stored)).toBe("Set([1, 2])");
});

test.each([
  [1n, 1],
  ["1", 1],
  [new Map([["a", 1]]), new Map([["a", 2]])],
  [new Set([1]), [1]],
  [new Date(0), new Date(1)],
  [{ a: undefined }, {}],
  [new Error("x"), {}],
  [new Error("x"), { name: "Error", message: "x" }],
])("tells %o from %o", (observed, expected) => {
  expect(() => claim("It holds", observed, expected)).toThrow("This claim is false");
});

class Opaque {}

test.each([[() => 1], [new WeakMap()], [new Opaque()], [[1].values()]])(
  "refuses %o, which it could not compare",
  (value) => {
    expect(() => claim("It holds", value, value)).toThrow("cannot be stored");
  },
);

class Money {
  currency = "EUR";
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  format() {
    return `${this.#cents}`;
  }
}
class Price extends Money {}

const amounts = new WeakMap();
class Amount {
  currency = "EUR";
  constructor(cents) {
    amounts.set(this, cents);
  }
  get cents() {
    return amounts.get(this);
  }
}

class Refusal extends Error {
  constructor(code) {
    super("Refused");
    amounts.set(this, code);
  }
  get code() {
    return amounts.get(this);
  }
}

class Account {
  id = "a";
  constructor(cents) {
    amounts.set(this, cents);
  }
  balance() {
    return amounts.get(this);
  }
}

test.each([
  [undefined, "expects undefined,"],
  [Number.NaN, "expects NaN,"],
  [1 / 0, "expects Infinity,"],
  [new Date("soon"), "expects Invalid Date,"],
  [`${Number.NaN.toFixed(1)} kg`, 'expects "NaN kg",'],
  [{ rows: [{ mean: undefined }] }, "expects undefined at .rows[0].mean,"],
  [new Map([["a", Float64Array.of(Number.NaN)]]), "expects NaN at"],
  [new Array(1), "expects undefined at [0],"],
  [[{ status: "rejected", reason: new Error("down") }], "expects an error at [0].reason,"],
  [Object.assign([], { why: new Error("x") }), "expects an error at .why,"],
  [Object.assign([], { mean: undefined }), "expects undefined at .mean,"],
  [new TypeError("fetch failed"), "expects an error,"],
  [new Map([[new AggregateError([1], "x"), 1]]), "expects an error at [0][0],"],
  [{ undefined: 2 }, 'expects the key "undefined",'],
  [`${1 / 0} ms`, 'expects "Infinity ms",'],
  [`took ${-1 / 0}ms`, 'expects "took -Infinityms",'],
  [`${Number.NaN}px`, 'expects "NaNpx",'],
  [(1 / 0).toLocaleString(), 'expects "∞",'],
])("two sides that both failed with %o do not agree", (value, message) => {
  expect(() => claim("It holds", value, structuredClone(value))).toThrow(message);
});

test("a failed value in a Map's own field is found, and a field may lead back to its list", () => {
  const map = Object.assign(new Map(), { why: new Error("x") });
  expect(() => claim("It holds", map, map)).toThrow("expects an error at .why,");
  const list = [1];
  claim("It holds", Object.assign(list, { list }), list);
  expect(stored).toEqual([1]);
});

test("zero has no sign, and a word may start as a failure does", () => {
  claim("Zero", { n: -0, list: Float64Array.of(-0) }, { n: 0, list: Float64Array.of(0) });
  const order = { status: "rejected", reason: "no stock" };
  claim("Order", order, { ...order });
  claim("Salt", ["NaNO3", "Infinity War"], ["NaNO3", "Infinity War"]);
  expect(stored).toEqual(["NaNO3", "Infinity War"]);
  expect(() => claim("Bytes", Buffer.of(1), Buffer.of(2))).toThrow("at [0]: observed 1");
});

test.each([
  [(n) => new Money(n), "Money cannot be stored without loss, because it has private members"],
  [(n) => [new Price(n)], "Price cannot be stored without loss, because it has private members"],
  [(n) => new Amount(n), "because it has methods or getters"],
  [
    (n) => ({ of: new Account(n) }),
    "Account cannot be stored without loss, because it has methods",
  ],
  [(n) => new Refusal(n), "because it has methods or getters"],
  [(n) => ({ [Symbol.for("n")]: n }), "because it has a symbol as a key"],
])("refuses state that it cannot see: %#", (make, message) => {
  expect(() => claim("It holds", make(1), make(2))).toThrow(message);
});

test("compares an instance by its public fields", () => {
  class Point {
    x = 1;
  }
  claim("Point", new Point(), { x: 1 });
  expect(stored).toEqual({ x: 1 });
});

test("a false claim shows the error that it observed, with its cause", () => {
  expect(() => claim("It holds", new Error("x", { cause: 1 }), 1)).toThrow(
    'observed: Error({ name: "Error", message: "x", cause: 1 })',
  );
});

test.each([
  ...[
    () => new Map(),
    () => new Set(),
    () => [],
    () => new Date(0),
    () => /x/,
    () => Buffer.of(1),
  ].map((make) => [(n) => Object.assign(make(), { n })]),
  [(n) => Object.defineProperty({}, "n", { value: n })],
  [(n) => new Set([Object.assign([], { n })])],
  [(n) => new Map([["key", Object.assign([], { [Symbol.for("n")]: n })]])],
])("compares the fields of every kind of object: %#", (make) => {
  claim("It holds", make(1), make(1));
  expect(() => claim("It holds", make(1), make(2))).toThrow("This claim is false");
});

test("names a field that only one side has, but not a match's own", () => {
  expect(() => claim("None", Object.assign([], { lost: 3 }), [])).toThrow(
    "at .lost: observed 3, expected nothing",
  );
  claim("Match", "abc".match(/b/), ["b"]);
  expect(stored).toEqual(["b"]);
});

test("agrees with Node on which values are deeply equal", () => {
  const small = {
    maxDepth: 2,
    maxKeys: 2,
    key: fc.constantFrom("a", "b"),
    values: [fc.constantFrom(0, 1)],
  };
  const values = fc.anything({ ...small, withMap: true, withSet: true });
  const holds = (a, b) => {
    try {
      claim("It holds", a, b);
      return true;
    } catch {
      return false;
    }
  };
  const property = fc.property(values, values, (a, b) => {
    expect(holds(a, structuredClone(a))).toBe(true);
    expect(holds(a, b)).toBe(isDeepStrictEqual(a, b));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  [near(0.3, 0.1), [0.2, 0.4], [0.1999, 0.4001]],
  [near(1e16, 1), [1e16], [1e16 + 2, 10n ** 16n + 2n]],
  [atMost(3), [3, -1, 3n], [3.0001, 4n]],
  [atLeast(0), [0, -0, 9], [-1e-9]],
])("%o admits only its own numbers, anywhere in the expected value", (bound, inside, outside) => {
  const wrap = (n) => ({ rows: [new Map([["p", new Set([n])]])] });
  for (const n of inside) claim("It holds", wrap(n), wrap(bound));
  for (const n of [
    ...outside,
    Number.NaN,
    null,
    undefined,
    String(inside[0]),
    [inside[0]],
    bound,
  ]) {
    expect(() => claim("It holds", wrap(n), wrap(bound))).toThrow("This claim is false");
  }
});

test("a bound is named when it fails, and must itself be a number", () => {
  expect(() => claim("Fast", { ms: 4 }, { ms: atMost(3) })).toThrow(
    "at .ms: observed 4, expected at most 3",
  );
  expect(() => atLeast(undefined)).toThrow("must be a finite number");
  expect(() => near(1, -1)).toThrow("negative");
});

test("a Set meets its bounds if any order of its members does", () => {
  const small = fc.integer({ min: 0, max: 6 });
  const ranges = fc.array(fc.tuple(small, fc.nat(2)), { minLength: 4, maxLength: 4 });
  const fitsSomehow = (numbers, [range, ...rest]) =>
    !range ||
    numbers.some(
      (n, i) => Math.abs(n - range[0]) <= range[1] && fitsSomehow(numbers.toSpliced(i, 1), rest),
    );
  const members = fc.uniqueArray(small, { minLength: 4, maxLength: 4 });
  const property = fc.property(members, ranges, (numbers, wanted) => {
    const bounds = new Set(wanted.map((range) => near(...range)));
    const check = expect(() => claim("It holds", new Set(numbers), bounds));
    if (fitsSomehow(numbers, wanted)) check.not.toThrow();
    else check.toThrow("This claim is false");
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  claim("It holds", new Set([1, 5]), new Set([atMost(10), atMost(2)]));
});
