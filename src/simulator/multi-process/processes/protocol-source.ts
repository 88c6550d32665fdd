// Functions cannot be sent to another process, so it is told where to find the protocol.
import { UsageError } from "../../../common/errors.ts";
import type { Protocol } from "../../language/protocol.ts";
import { compileModule } from "../../modules/compile-module.ts";
import { type Origin, origins, protocolFrom, protocolsIn } from "../../modules/load-protocol.ts";
import { isBuiltIn, type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";

export function builtInProtocol(choice: ProtocolChoice): Protocol {
  const protocol = resolveProtocol(choice);
  if (isBuiltIn(protocol)) return protocol;
  throw new UsageError(
    `Only the built-in protocols run over HTTP. Try ${protocol.name} with replay, or with ` +
      'run and { interrupt: "kill" }.',
  );
}

/** A built-in protocol's name, or a compiled module. */
export type ProtocolSource = string | Origin;

/** `module` is the file that exports a protocol which did not come from `loadProtocol`. */
export async function sourceOf(protocol: Protocol, module?: string | URL): Promise<ProtocolSource> {
  const { name } = protocol;
  const known = isBuiltIn(protocol) ? name : origins.get(protocol);
  if (known) return known;
  if (module === undefined) {
    throw new UsageError(
      `The protocol ${name} exists only in this process. Export it from a file, and get it with ` +
        'loadProtocol("./my-protocol.ts").',
    );
  }
  const compiled = await compileModule(module);
  const found = [...protocolsIn(compiled)].filter(([, each]) => each.name === name);
  const { size } = new Set(found.map(([, each]) => each));
  if (found[0] && size === 1) return { ...compiled, exportName: found[0][0] };
  throw new UsageError(`The module must export one protocol named ${name}, not ${size}.`);
}

/** In the other process. */
export function protocolOf(source: ProtocolSource): Protocol {
  return typeof source === "string" ? resolveProtocol(source) : protocolFrom(source);
}
