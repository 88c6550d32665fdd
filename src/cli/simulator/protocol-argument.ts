import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, UsageError } from "../../common/errors.ts";
import { type Protocol, resolveProtocol } from "../../simulator/index.ts";
import { loadDeterministically } from "../../simulator/language/determinism.ts";
import { bundleOf } from "../../simulator/real/processes/program.ts";

/** Loads the protocol that the command line names: a built-in one, or the user's module. */
export async function withProtocol(
  argument: string,
  use: (protocol: Protocol, module?: string) => Promise<void>,
): Promise<void> {
  const [, path = argument, name] = /^(.*)#(\w+)$/.exec(argument) ?? [];
  if (!/[/\\]|\.[cm]?[jt]s$/.test(path)) return use(resolveProtocol(argument));
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`There is no file ${path}.`);
  }
  try {
    process.setSourceMapsEnabled(true);
    const { load } = await import(pathToFileURL(await bundleOf(resolve(path))).href);
    await use(protocolIn(await loadDeterministically(load), path, name), path);
  } catch (error) {
    throw pointingInto(path, error);
  }
}

function protocolIn(module: object, path: string, name: string | undefined): Protocol {
  const exported = new Map<string, Protocol>(Object.entries(module));
  const names = [...exported.keys()].filter((key) => "sender" in Object(exported.get(key)));
  const only = names.length === 1 ? names[0] : undefined;
  const protocol = exported.get(name ?? only ?? "default");
  if (protocol) return resolveProtocol(protocol);
  const choices = names.map((each) => `${path}#${each}`).join(", ");
  throw new UsageError(choices ? `Name one of: ${choices}.` : `${path} exports no protocol.`);
}

/** An error from the user's module is reported with its line in that module. */
function pointingInto(path: string, error: unknown): unknown {
  const file = resolve(path);
  const position = (error as Error | undefined)?.stack
    ?.split(`${file}:`)[1]
    ?.match(/^\d+:\d+/)?.[0];
  if (!position) return error;
  return new UsageError(`${relative(process.cwd(), file)}:${position}: ${messageOf(error)}`);
}
