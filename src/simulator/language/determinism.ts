// A protocol that read the real clock would see one value all through a short search, and be
// cleared. So the real clock and the random sources are out of reach while its code runs.
import { UsageError } from "../../common/usage-error.ts";

const CLOCK = "reads the real clock. Use yield* now() instead";
const CHANCE = "draws a random value. Use yield* freshId() instead";

let offence: UsageError | undefined;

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

function refusing(path: string, problem: string): Substitute[] {
  const [global = "", name = ""] = path.split(".");
  const owner = Reflect.get(globalThis, global);
  return owner ? [[owner, name, () => refuse(`${path}()`, problem)]] : [];
}

const SUBSTITUTES: readonly Substitute[] = [
  ...["Date.now", "performance.now", "process.uptime"].flatMap((path) => refusing(path, CLOCK)),
  ...["Math.random", "crypto.randomUUID", "crypto.getRandomValues"].flatMap((path) =>
    refusing(path, CHANCE),
  ),
  [globalThis, "Date", datesOnly],
];

/** Runs a piece of a protocol. It is refused even if it catches the error. */
export function deterministically<T>(work: () => T): T {
  const originals = SUBSTITUTES.map(([owner, name]) => owner[name]);
  for (const [owner, name, substitute] of SUBSTITUTES) owner[name] = substitute;
  offence = undefined;
  try {
    const value = work();
    if (offence) throw offence;
    return value;
  } finally {
    for (const [index, [owner, name]] of SUBSTITUTES.entries()) owner[name] = originals[index];
  }
}
