// Finds out from a connection's first bytes which protocol it speaks.
import { postgresReader } from "./postgres.ts";
import { redisReader } from "./redis.ts";
import type { Reader } from "./statement.ts";

const POSTGRES_VERSION = 3;
/** The record with which TLS 1.3 says goodbye. It races with the end of the connection. */
const TLS_CLOSE = Buffer.from("1703030013", "hex");

export function connectionReader(): Reader {
  let reader: Reader | undefined;
  let previousShape = "";
  return {
    asked(bytes) {
      if (!reader && bytes.length >= 8 && bytes.readInt32BE(0) === bytes.length) {
        // PostgreSQL's start-up message. Before it, 8 bytes may ask whether the server has TLS.
        if (bytes.readInt16BE(4) === POSTGRES_VERSION) reader = postgresReader();
        if (reader || bytes.length === 8) return;
      }
      reader ??= /^\*\d+\r\n/.test(bytes.toString("latin1", 0, 12)) ? redisReader() : turnReader();
      reader.asked(bytes);
    },
    answered: (bytes) =>
      (reader?.answered(bytes) ?? []).map(({ name, shape }) => {
        // Every COMMIT looks the same, so it is known by the statement before it.
        const context = /^(COMMIT|ROLLBACK|EXEC)$/.test(name ?? "") ? previousShape : "";
        previousShape = shape;
        return { name, shape: context + shape };
      }),
  };
}

/** For any other protocol, and for TLS: the first bytes after a question are its answer. */
function turnReader(): Reader {
  let size = 0;
  return {
    asked(bytes) {
      size += bytes.length;
    },
    answered(bytes) {
      if (size === 0 || bytes.subarray(0, 5).equals(TLS_CLOSE)) return [];
      const shape = `${size} bytes`;
      size = 0;
      return [{ shape }];
    },
  };
}
