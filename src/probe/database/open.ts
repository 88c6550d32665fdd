import { canConnect } from "../loopback.ts";
import { demand, type ProbeOptions } from "../options.ts";
import { localDatabase } from "./address.ts";
import { startRelay } from "./relay.ts";
import { DatabaseSteps } from "./steps.ts";

/** Stands before `--database`, or else before a local DATABASE_URL that a command would inherit. */
export async function openDatabase(
  { database, client, server }: ProbeOptions,
  signal: AbortSignal,
): Promise<DatabaseSteps | undefined> {
  const isNamed = database !== undefined;
  const inherited = typeof (client ?? server) === "string" ? process.env.DATABASE_URL : undefined;
  const address = localDatabase(database ?? inherited ?? "");
  demand(
    address || !isNamed,
    "--database must be a URL on this machine, such as postgres://127.0.0.1:5432/test.",
  );
  if (address && (await canConnect(address.connect()))) {
    return new DatabaseSteps(await startRelay(address, signal), isNamed);
  }
  demand(!isNamed, "Nothing is listening at --database.");
  return undefined;
}
