// The probe causes real effects, so every connection that it makes goes through here.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, isIPv4, type Socket } from "node:net";
import { LOOPBACK } from "../common/loopback.ts";
import { demand } from "./options.ts";

/** The messages do not quote the address, which may hold a credential. */
export function loopbackUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  demand(url?.protocol === "http:", "--url must be an address such as http://127.0.0.1:3000/pay.");
  demand(
    isLoopback(url.hostname),
    "--url must be on this machine (127.0.0.1, localhost or [::1]), because the probe causes real effects.",
  );
  demand(
    !/%(?![\da-f]{2})/i.test(url.username + url.password),
    "In the name and password of --url, write % as %25.",
  );
  return url;
}

export function isLoopback(hostname: string): boolean {
  return (
    ["localhost", "[::1]"].includes(hostname) || (isIPv4(hostname) && hostname.startsWith("127."))
  );
}

export function portOf(url: URL): number {
  return Number(url.port || 80);
}

/** Asks no name server and no proxy. */
export function connectTo(url: URL): Socket {
  const addresses = [
    { address: LOOPBACK, family: 4 },
    { address: "::1", family: 6 },
  ];
  return connect({
    host: loopbackUrl(url.href).hostname.replace(/[[\]]/g, ""),
    port: portOf(url),
    noDelay: true,
    autoSelectFamily: true,
    // A busy machine must not make Node give up on the first address.
    autoSelectFamilyAttemptTimeout: 60_000,
    lookup: (_name, _options, give) => process.nextTick(give, null, addresses),
  });
}

export function isListening(url: URL): Promise<boolean> {
  return canConnect(connectTo(url));
}

export function canConnect(socket: Socket): Promise<boolean> {
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
