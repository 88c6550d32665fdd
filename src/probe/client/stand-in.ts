import { tryParseJson } from "../../common/errors.ts";
import type { Answer } from "../answer.ts";
import { type Counter, exactCounter } from "../counter.ts";
import { demand } from "../options.ts";
import { jsonAnswer } from "./gateway.ts";
import type { Deliver } from "./traffic.ts";
import { isWrite, keyOf } from "./writes.ts";

/**
 * The endpoint that a client gets when there is no --url. It applies each write once for each key.
 */
export function standIn(reply = "200 {}"): {
  deliver: Deliver;
  counter: Counter;
  ownReply: Answer;
} {
  const ownReply = readReply(reply);
  const applied = new Set<string | symbol>();
  return {
    deliver(request) {
      if (isWrite(request)) applied.add(keyOf(request) ?? Symbol("no key"));
      return { answer: Promise.resolve(ownReply), hangUp() {} };
    },
    counter: exactCounter(() => applied.size),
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
