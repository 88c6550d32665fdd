// Where the subject's database is. No message here quotes its URL, which may hold a password.
import { connect, type Socket } from "node:net";
import { attempt } from "../../common/errors.ts";
import { LOOPBACK } from "../../common/loopback.ts";
import { connectTo, isLoopback } from "../loopback.ts";

const defaultPorts = { postgres: 5432, redis: 6379, valkey: 6379, mysql: 3306, mariadb: 3306 };

export interface DatabaseAddress {
  connect(): Socket;
  /** The same URL, with this port of the loopback address as its server. */
  withPort(port: number): string;
}

/** Undefined unless the URL names a port or a PostgreSQL socket folder on this machine. */
export function localDatabase(text: string): DatabaseAddress | undefined {
  // libpq allows a user with no host, as in postgres://me@/shop?host=/tmp. URL does not.
  const url = attempt(() => new URL(text.replace(/@(?=\/[^@]*[?&]host=)/, "@localhost")));
  if (!url) return undefined;
  const query = url.searchParams;
  const host =
    query.get("hostaddr") ?? query.get("host") ?? attempt(() => decodeURIComponent(url.hostname));
  const usualPort = Object.entries(defaultPorts).find(([name]) => url.protocol.startsWith(name));
  const port = Number(query.get("port") ?? (url.port || usualPort?.[1]));
  if (!host || !(port > 0 && port < 65536 && Number.isInteger(port))) return undefined;
  const isFolder = host.startsWith("/");
  if (!isFolder && !isLoopback(host.toLowerCase())) return undefined;
  return {
    connect: () =>
      isFolder ? connect(`${host}/.s.PGSQL.${port}`) : connectTo(new URL(`http://${host}:${port}`)),
    withPort(relayPort) {
      const relayed = new URL(url);
      // A TLS certificate may be for the name "localhost".
      relayed.host = `${host === "localhost" ? host : LOOPBACK}:${relayPort}`;
      const isKept = (pair: string): boolean => !/^(host|hostaddr|port)=/.test(pair);
      relayed.search = url.search.slice(1).split("&").filter(isKept).join("&");
      return relayed.href;
    },
  };
}
