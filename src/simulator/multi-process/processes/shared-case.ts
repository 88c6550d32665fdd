import { UsageError } from "../../../common/errors.ts";
import { host } from "../../../common/host.ts";
import type { CaseSetup, StoreName } from "../../driver/case.ts";
import type { Address } from "../../driver/store.ts";
import { withCase } from "../../in-process/with-case.ts";
import type { Protocol, Side } from "../../language/protocol.ts";

/** A case's databases, where other processes can open them. */
export async function withSharedCase<T>(
  protocol: Protocol,
  label: string,
  store: StoreName,
  use: (setup: CaseSetup) => Promise<T>,
): Promise<T> {
  const { postgresUrl } = host();
  if (store === "memory" || (store === "postgres" && postgresUrl === undefined)) {
    throw new UsageError(
      `${store === "memory" ? "The memory store" : "The embedded PostgreSQL"} lives inside one ` +
        "process, where no other can reach it. Use the store sqlite, or name a PostgreSQL " +
        "server with --postgres-url.",
    );
  }
  return withCase(protocol, label, store, use);
}

export function addressOf(setup: CaseSetup, side: Side): Address {
  const address = setup.addresses[side];
  if (!address) throw new Error(`The ${setup.store} store has no address.`);
  return address;
}
