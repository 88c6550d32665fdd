// Stands between the subject and its database. It passes bytes on, and can hold an answer back.
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { LOOPBACK } from "../../common/loopback.ts";
import type { DatabaseAddress } from "./address.ts";
import { connectionReader } from "./reader.ts";
import type { Statement } from "./statement.ts";

export interface Relay {
  /** The database's URL, as the subject gets it. */
  readonly url: string;
  /** The subject hears the answer once this has resolved. `cut` ends that connection instead. */
  onAnswer?: (statement: Statement, cut: () => void) => Promise<void> | undefined;
  /** While this is set, it hears of each question, and the database does not. */
  dropQuestion?: () => void;
  /** When each question was asked that still has no answer. */
  readonly waitingSince: ReadonlyMap<Socket, number>;
}

/** It stops when `signal` aborts. */
export async function startRelay(address: DatabaseAddress, signal: AbortSignal): Promise<Relay> {
  const waitingSince = new Map<Socket, number>();
  const server = createServer({ noDelay: true }, (subject) => {
    const database = address.connect();
    const reader = connectionReader();
    const cut = (): void => {
      subject.destroy();
      database.destroy();
      waitingSince.delete(subject);
      signal.removeEventListener("abort", cut);
    };
    signal.addEventListener("abort", cut);
    subject.on("close", cut);
    async function* questions(parts: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
      for await (const bytes of parts) {
        reader.asked(bytes);
        if (!waitingSince.has(subject)) waitingSince.set(subject, performance.now());
        if (relay.dropQuestion) relay.dropQuestion();
        else yield bytes;
      }
    }
    pipeline(subject, questions, database, () => {});
    async function* answers(parts: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
      for await (const bytes of parts) {
        waitingSince.delete(subject);
        for (const statement of reader.answered(bytes)) await relay.onAnswer?.(statement, cut);
        yield bytes;
      }
    }
    pipeline(database, answers, subject, cut);
  });
  await once(server.listen({ port: 0, host: LOOPBACK, signal }), "listening");
  const url = address.withPort((server.address() as AddressInfo).port);
  const relay: Relay = { url, waitingSince };
  return relay;
}
