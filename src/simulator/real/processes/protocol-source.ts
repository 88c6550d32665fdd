// Functions cannot be sent to another process, so it is told where to find the protocol.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../../../common/errors.ts";
import type { Protocol } from "../../language/protocol.ts";
import { isBuiltIn, type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";

export function builtInProtocol(choice: ProtocolChoice): Protocol {
  const protocol = resolveProtocol(choice);
  if (isBuiltIn(protocol)) return protocol;
  throw new UsageError(
    `Only the built-in protocols run over HTTP. Try ${protocol.name} with replay, or with ` +
      'run and { interrupt: "kill" }.',
  );
}

/** The absolute path of the file that exports the protocol, or nothing for a built-in one. */
export function modulePathOf(
  protocol: Protocol,
  module: string | URL | undefined,
): string | undefined {
  if (isBuiltIn(protocol)) return undefined;
  if (module === undefined) {
    throw new UsageError(
      `The protocol ${protocol.name} exists only in this process. Export it from a file, and ` +
        'name that file: { interrupt: "kill", module: "./my-protocol.ts" }.',
    );
  }
  const path = String(module).startsWith("file:") ? fileURLToPath(module) : resolve(`${module}`);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw new UsageError(`There is no file ${module}.`);
}

/** In the other process: the protocol of that name, among a module's exports or the built-in ones. */
export function protocolNamed(name: string, exported: object | undefined): Protocol {
  if (exported === undefined) return resolveProtocol(name);
  const found = new Set(Object.values(exported).filter((it) => it?.sender && it.name === name));
  if (found.size === 1) return resolveProtocol([...found][0]);
  throw new UsageError(`The module must export one protocol named ${name}, not ${found.size}.`);
}
