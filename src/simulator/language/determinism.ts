// A protocol that read the real clock would see one value all through a short search, and be
// cleared. So the real clock and the random sources are out of reach while its code runs.
import { UsageError } from "../../common/usage-error.ts";

const CLOCK = "reads the real clock. Use yield* now() instead";
const CHANCE = "draws a random value. Use yield* freshId() instead";

let offence: UsageError | undefined;
let isInstalled = false;

function refuse(name: string, problem: string): never {
  offence ??= new UsageError(`The protocol calls ${name}, which ${problem}.`);
  throw offence;
}

const datesOnly = new Proxy(Date, {
  apply: () => refuse("Date()", CLOCK),
  construct: (RealDate, given) =>
    given.length > 0 ? Reflect.construct(RealDate, given) : refuse("new Date()", CLOCK),
});

type Substitute = readonly [owner: Record<string, unknown>, name: string, substitute: unknown];

/** A browser lacks some of these functions. */
function refusing(problem: string, paths: string[], root: object = globalThis): Substitute[] {
  return paths.flatMap((path): Substitute[] => {
    const names = path.split(".");
    const name = names.pop() as string;
    const owner = names.reduce((outer, inner) => Reflect.get(outer, inner) ?? {}, root);
    const real = Reflect.get(owner, name);
    const apply = (): never => refuse(`${path}()`, problem);
    return real ? [[owner as Substitute[0], name, new Proxy(real, { apply })]] : [];
  });
}

/**
 * Refused while a protocol runs. A rerun would miss the clocks, which hardly change, and could not
 * name the cause for the others.
 */
const WHILE_RUNNING: readonly Substitute[] = [
  ...refusing(CLOCK, ["Date.now", "performance.now", "process.uptime"]),
  ...refusing(CLOCK, ["process.hrtime", "process.hrtime.bigint"]),
  ...refusing(CHANCE, ["Math.random", "crypto.randomUUID", "crypto.getRandomValues"]),
  [globalThis, "Date", datesOnly],
];

/** Gives the function that puts the real ones back. */
function install(substitutes: readonly Substitute[]): () => void {
  const originals = substitutes.map(([owner, name]) => owner[name]);
  for (const [owner, name, substitute] of substitutes) owner[name] = substitute;
  offence = undefined;
  isInstalled = true;
  return () => {
    isInstalled = false;
    for (const [index, [owner, name]] of substitutes.entries()) owner[name] = originals[index];
  };
}

/** Runs a piece of a protocol. It is refused even if it catches the error. */
export function deterministically<T>(work: () => T): T {
  const restore = isInstalled ? undefined : install(WHILE_RUNNING);
  try {
    const value = work();
    if (offence) throw offence;
    return value;
  } finally {
    restore?.();
  }
}

/**
 * The same for loading a protocol's module, in Node. A time or random value read there would
 * survive a simulated crash, but not a real one. Nothing else may run in the meantime.
 */
export async function loadDeterministically<T>(load: () => Promise<T>): Promise<T> {
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const crypto = process.getBuiltinModule("node:crypto");
  const draws = ["randomUUID", "randomBytes", "randomInt", "randomFillSync"];
  const restore = install([...WHILE_RUNNING, ...refusing(CHANCE, draws, crypto)]);
  syncBuiltinESMExports();
  try {
    const value = await load();
    if (offence) throw offence;
    return value;
  } finally {
    restore();
    syncBuiltinESMExports();
  }
}
