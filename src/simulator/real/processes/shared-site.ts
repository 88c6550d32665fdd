import { host } from "../../../common/host.ts";
import { UsageError } from "../../../common/usage-error.ts";
import type { Protocol, Side } from "../../language/protocol.ts";
import { type Site, type StoreName, withSite } from "../../live/cases/site.ts";
import type { Address } from "../../live/stores/address.ts";

/** A case's databases, where other processes can open them. */
export async function withSharedSite<T>(
  protocol: Protocol,
  label: string,
  store: StoreName,
  use: (site: Site) => Promise<T>,
): Promise<T> {
  const { postgresUrl } = host();
  if (store === "memory" || (store === "postgres" && postgresUrl === undefined)) {
    throw new UsageError(
      `${store === "memory" ? "The memory store" : "The embedded PostgreSQL"} lives inside one ` +
        "process, where no other can reach it. Use the store sqlite, or name a PostgreSQL " +
        "server with --postgres-url.",
    );
  }
  return withSite(protocol, label, store, use);
}

export function addressOf(site: Site, side: Side): Address {
  const address = site.addresses[side];
  if (!address) throw new Error(`The ${site.store} store has no address.`);
  return address;
}
