import { loadProtocol, type Protocol, resolveProtocol } from "../../simulator/index.ts";

/** The protocol that the command line names: a built-in one, or the user's module. */
export async function protocolNamed(argument: string): Promise<Protocol> {
  const isFile = /[/\\]|\.[cm]?[jt]s(#\w+)?$/.test(argument);
  return isFile ? loadProtocol(argument) : resolveProtocol(argument);
}
