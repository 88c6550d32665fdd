// Reads the commands of a plain Redis connection. Many callers share one, so several commands may
// be under way, and each reply belongs to the oldest.
import { type Reader, withoutIds } from "./statement.ts";

const EMPTY_REPLY = /^(?:[$*]-1|[*:]0|_)\r\n$/;

export function redisReader(): Reader {
  const [commandsIn, repliesIn] = [valueSplitter(), valueSplitter()];
  const waiting: string[] = [];
  return {
    asked: (bytes) => void waiting.push(...commandsIn(bytes)),
    answered: (bytes) =>
      repliesIn(bytes).flatMap((reply) => {
        // A push message answers no command.
        const command = reply.startsWith(">") ? undefined : waiting.shift();
        if (!command) return [];
        const [, , word = "", , first = ""] = command.split("\r\n", 5);
        const name = word.toUpperCase();
        // The first argument is a key, or else a script or its hash.
        const subject = name.startsWith("EVAL") ? first : withoutIds(first);
        return { name, shape: `${name} ${subject} ${EMPTY_REPLY.test(reply)}` };
      }),
  };
}

/** The function takes the bytes as they come, and gives each value when it is whole. */
function valueSplitter(): (bytes: Buffer) => string[] {
  let unread = "";
  return (bytes) => {
    unread += bytes.toString("latin1");
    const values: string[] = [];
    for (let end = endOfValue(unread, 0); end <= unread.length; end = endOfValue(unread, 0)) {
      values.push(unread.slice(0, end));
      unread = unread.slice(end);
    }
    return values;
  };
}

/** A value's first line has its type, and the size of a string, a list or a map that follows. */
function endOfValue(text: string, start: number): number {
  const lineEnd = text.indexOf("\r\n", start);
  if (lineEnd < 0) return Number.POSITIVE_INFINITY;
  const type = text.charAt(start);
  const size = Number(text.slice(start + 1, lineEnd));
  let end = lineEnd + 2;
  if ("$!=".includes(type) && size >= 0) return end + size + 2;
  const items = "*~>".includes(type) ? size : type === "%" ? 2 * size : 0;
  for (let item = 0; item < items && end <= text.length; item++) end = endOfValue(text, end);
  return end;
}
