// A search is short and runs in one process. The real clock or the process id would have one value
// all through it, so the explorer would miss the faults of a protocol that uses them. While a
// protocol's code runs, they are replaced with substitutes that refuse it.
import { UsageError } from "../../common/errors.ts";

const CLOCK = "reads the real clock. Use yield* now() instead";
const CHANCE = "draws a random value. Use yield* freshId() instead";
const PROCESS = "can differ after a real restart. Use job.worker or yield* freshId() instead";

/** Node writes the process id into its own warnings and debug lines. */
const NODE_MESSAGES = /node:internal\/(process\/warning|util\/debuglog)/;

let offence: UsageError | undefined;
let isInstalled = false;

function refuse(use: string, problem: string): never {
  offence ??= new UsageError(`The protocol ${use}, which ${problem}.`);
  throw offence;
}

const datesOnly = new Proxy(Date, {
  apply: () => refuse("calls Date()", CLOCK),
  construct: (RealDate, given, subclass) =>
    given.length > 0
      ? Reflect.construct(RealDate, given, subclass)
      : refuse("calls new Date()", CLOCK),
});

/**
 * A stand-in for a number such as `process.pid`. It refuses the protocol when the number is used, and
 * not when it is read, so that a copy in a variable is refused too.
 */
function refusedNumber(real: number, onUse: () => never): object {
  return new Proxy(Object(real), {
    get(_, name) {
      if (isInstalled && !NODE_MESSAGES.test(new Error().stack ?? "")) onUse();
      return Reflect.get(Object(real), name)?.bind(real);
    },
  });
}

type Substitute = readonly [owner: object, name: string, substitute: unknown];

/** Each path names a function or a number. A browser lacks some of them. */
function refusing(problem: string, paths: string[], root: object = globalThis): Substitute[] {
  return paths.flatMap((path): Substitute[] => {
    const names = path.split(".");
    const name = names.pop() as string;
    const owner = names.reduce((outer, inner) => Reflect.get(outer, inner) ?? {}, root);
    const real = Reflect.get(owner, name);
    if (real === undefined) return [];
    const substitute =
      typeof real === "number"
        ? refusedNumber(real, () => refuse(`uses ${path}`, problem))
        : new Proxy(real, { apply: () => refuse(`calls ${path}()`, problem) });
    return [[owner, name, substitute]];
  });
}

/** A rerun (history.ts) would notice a random value too, but could not name the call that drew it. */
const GLOBALS: readonly Substitute[] = [
  ...refusing(CLOCK, ["Date.now", "performance.now", "process.uptime"]),
  ...refusing(CLOCK, ["process.hrtime", "process.hrtime.bigint"]),
  ...refusing(CHANCE, ["Math.random", "crypto.randomUUID", "crypto.getRandomValues"]),
  ...refusing(PROCESS, ["process.pid", "process.ppid", "performance.timeOrigin"]),
  [globalThis, "Date", datesOnly],
];

/** Gives the function that puts the real ones back. */
function install(substitutes: readonly Substitute[]): () => void {
  const originals = substitutes.map(([owner, name]) =>
    Object.getOwnPropertyDescriptor(owner, name),
  );
  for (const [owner, name, value] of substitutes) {
    // Node ignores a new value for process.ppid unless the old one is deleted.
    if (typeof value !== "function") Reflect.deleteProperty(owner, name);
    Object.defineProperty(owner, name, { value, configurable: true });
  }
  offence = undefined;
  isInstalled = true;
  return () => {
    isInstalled = false;
    for (const [index, [owner, name]] of substitutes.entries()) {
      const original = originals[index];
      if (original) Object.defineProperty(owner, name, original);
      else Reflect.deleteProperty(owner, name);
    }
  };
}

/** Also covers what a protocol imports from Node. That is too slow to do for each of its steps. */
function installWithModules(): () => void {
  const builtIn = globalThis.process?.getBuiltinModule;
  if (!builtIn) return install(GLOBALS);
  const draws = ["randomUUID", "randomBytes", "randomInt", "randomFillSync"];
  const os = { os: builtIn("node:os") };
  const restore = install([
    ...GLOBALS,
    ...refusing(CHANCE, draws, builtIn("node:crypto")),
    ...refusing(CLOCK, ["os.uptime"], os),
    ...refusing(PROCESS, ["os.hostname", "os.networkInterfaces"], os),
  ]);
  const { syncBuiltinESMExports } = builtIn("node:module");
  syncBuiltinESMExports();
  return () => {
    restore();
    syncBuiltinESMExports();
  };
}

function guarded<T>(work: () => T, restore: (() => void) | undefined): T {
  try {
    const value = work();
    if (offence) throw offence;
    return value;
  } finally {
    restore?.();
  }
}

/** Runs a piece of a protocol. It is refused even if it catches the error. */
export function deterministically<T>(work: () => T): T {
  return guarded(work, isInstalled ? undefined : install(GLOBALS));
}

/** The same for a whole search, or for loading a module. It also covers what is imported from Node. */
export function deterministicallyWithImports<T>(work: () => T): T {
  return guarded(work, isInstalled ? undefined : installWithModules());
}
