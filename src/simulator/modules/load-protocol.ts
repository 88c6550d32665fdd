// A real process loses its memory when it crashes, and the next request may reach another process.
// So a protocol that comes from a module gets a new copy of that module for each pass and request.
import { attempt, UsageError } from "../../common/errors.ts";
import { loadedFunctions, memoryWatch } from "../language/loaded.ts";
import { isMistake, MistakeChecker } from "../language/mistakes.ts";
import type { Protocol } from "../language/protocol.ts";
import { checkIsGenerator } from "../language/rules.ts";
import type { Need, Steps } from "../language/steps.ts";
import { resolveProtocol } from "../protocols/catalog.ts";
import { type CompiledModule, compileModule } from "./compile-module.ts";
import { ModuleCopies } from "./module-copies.ts";

/** Where a protocol came from, so that another process can load it too. */
export interface Origin extends CompiledModule {
  readonly exportName: string;
}

export const origins: WeakMap<Protocol, Origin> = new WeakMap();

/** The protocol that a file exports. If it exports several, write `"file.ts#name"`. */
export async function loadProtocol(file: string | URL): Promise<Protocol> {
  const [, path = String(file), name] = /^(.*)#(\w+)$/.exec(String(file)) ?? [];
  const compiled = await compileModule(path);
  const names = [...protocolsIn(compiled).keys()];
  const exportName = name ?? (names.length === 1 ? names.join() : "default");
  if (names.includes(exportName)) return protocolFrom({ ...compiled, exportName });
  const choices = names.map((each) => `${path}#${each}`).join(", ");
  throw new UsageError(choices ? `Name one of: ${choices}.` : `${path} exports no protocol.`);
}

/** By the names under which they are exported. */
export function protocolsIn(compiled: CompiledModule): Map<string, Protocol> {
  const exported = Object.entries(new ModuleCopies(compiled).next());
  return new Map(exported.filter(([, value]) => "sender" in Object(value)));
}

export function protocolFrom(origin: Origin): Protocol {
  const copies = new ModuleCopies(origin);
  const newCopy = (): Protocol => copies.next()[origin.exportName] as Protocol;
  const longLived = resolveProtocol(newCopy());

  /** The same part of the protocol, but each of its functions starts in a new copy. */
  function withNewCopies<Part extends object>(partOf: (protocol: Protocol) => Part): Part {
    const members = membersOf(partOf(longLived)).map(([name, member]) => {
      const memberOf = (protocol: Protocol): object => Object(partOf(protocol))[name];
      if (member && (name === "on" || name === "handlers")) return [name, withNewCopies(memberOf)];
      if (typeof member !== "function") return [name, member];
      function start(given?: object | string): Steps<unknown> {
        const startIn = (protocol: Protocol) => (): Steps<unknown> =>
          Reflect.apply(memberOf(protocol) as () => never, partOf(protocol), [
            copyOfArgument(given),
          ]);
        return runBoth(startIn(newCopy()), startIn(longLived), copies);
      }
      loadedFunctions.add(start);
      return [name, start];
    });
    return Object.fromEntries(members) as Part;
  }
  const protocol = {
    ...longLived,
    sender: withNewCopies(({ sender }) => sender),
    receiver: withNewCopies(({ receiver }) => receiver),
  };
  origins.set(protocol, origin);
  return protocol;
}

/** Like `Object.entries`, but it also has the methods of a class. */
function membersOf(part: object): [string, unknown][] {
  const names = new Set(Object.keys(part));
  let owner = Object.getPrototypeOf(part);
  for (; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) names.add(name);
  }
  names.delete("constructor");
  return [...names].map((name) => [name, Reflect.get(part, name)]);
}

/** Keeps the getters, by which the explorer notices that a pass reads `job.worker`. */
function copyOfArgument(given: unknown): unknown {
  if (typeof given !== "object" || given === null) return given;
  const fields = Object.getOwnPropertyDescriptors(given);
  for (const field of Object.values(fields))
    if (field.value) field.value = structuredClone(field.value);
  return Object.defineProperties({}, fields);
}

/**
 * Runs the new copy, whose steps count. In a search, a copy that never loses its memory runs beside
 * it, and gets the same results. If the two ever differ, the protocol depends on its memory, and cannot
 * be cleared: it may have a fault that shows only while that memory lasts.
 */
function* runBoth(
  startNew: () => Steps<unknown>,
  startOld: () => Steps<unknown>,
  copies: ModuleCopies,
): Steps<unknown> {
  const [fresh, old] = [resumable(startNew), resumable(startOld)];
  let given: Given = { result: undefined };
  let [hasFailed, isSame] = [false, memoryWatch.isOn];
  for (;;) {
    const now: Given = given;
    const other = isSame && attempt(() => JSON.stringify(old(now)));
    let next: IteratorResult<Need> | undefined;
    try {
      next = fresh(now);
    } catch (error) {
      // After a failed transaction, an ordinary error ends the pass. The driver knows what to do then.
      throw hasFailed && !isMistake(error) ? error : copies.withLine(error);
    } finally {
      if (isSame && other !== JSON.stringify(next)) {
        isSame = false;
        memoryWatch.hasSeenUse = true;
      }
    }
    if (next.done) return next.value;
    try {
      given = { result: yield next.value };
    } catch (failure) {
      given = { failure };
      hasFailed = true;
    }
  }
}

type Given = { result: unknown } | { failure: unknown };

function resumable(start: () => Steps<unknown>): (given: Given) => IteratorResult<Need> {
  const checker = new MistakeChecker();
  let steps: Steps<unknown> | undefined;
  function resume(given: Given): IteratorResult<Need> {
    // An `on` function may have nothing to do.
    steps ??= start() ?? nothing();
    checkIsGenerator(steps);
    return "failure" in given
      ? steps.throw(given.failure)
      : steps.next(structuredClone(given.result));
  }
  return (given) => checker.resume(() => resume(given), "failure" in given);
}

function* nothing(): Steps<void> {
  yield* [];
}
