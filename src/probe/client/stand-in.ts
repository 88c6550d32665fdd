import { tryParseJson } from "../../common/errors.ts";
import type { Answer } from "../answer.ts";
import { Counter } from "../counter.ts";
import type { Limits } from "../limits.ts";
import { demand } from "../options.ts";
import { jsonAnswer } from "./gateway.ts";
import type { Client } from "./round.ts";
import { isWrite, keyOf } from "./writes.ts";

/**
 * The endpoint that a client gets when there is no --url. It applies each write once for each key.
 */
export function standIn(
  limits: Limits,
  reply = "200 {}",
): Pick<Client, "deliver" | "counter" | "ownReply"> {
  const ownReply = readReply(reply);
  const applied = new Set<string | symbol>();
  return {
    deliver(request) {
      if (isWrite(request)) applied.add(keyOf(request) ?? Symbol("no key"));
      return { answer: Promise.resolve(ownReply), hangUp() {} };
    },
    counter: new Counter(async () => applied.size, limits, { isExact: true }),
    ownReply,
  };
}

export const REPLY_EXAMPLE = `--reply '201 {"outcome":"reserved"}'`;

function readReply(reply: string): Answer {
  const [, status, body = ""] = /^(2\d\d)(?:\s+(.*))?$/s.exec(reply.trim()) ?? [];
  demand(
    status && (body === "" || tryParseJson(body) !== undefined),
    `--reply must be a 2xx status and then JSON, as in ${REPLY_EXAMPLE}.`,
  );
  return { ...jsonAnswer(Number(status), {}), body: Buffer.from(body) };
}
