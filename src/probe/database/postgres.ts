// Reads the statements of a plain PostgreSQL connection, from after its start-up message.
import { type Reader, type Statement, withoutIds } from "./statement.ts";

const SQL_VALUE_OR_COMMENT =
  /\bE'(?:\\.|''|[^'\\])*'|'[^']*'|(\$(?:[a-z_]\w*)?\$).*?\1|--[^\n]*|\/\*.*?\*\//gis;
const SQL_WRITE = /(?<!(?:DO|FOR|KEY) )\b(INSERT INTO|UPDATE|DELETE FROM|MERGE INTO) ([\w."]+)/gi;
/** The end of an answer with no rows. */
const NO_ROWS = /(?:INSERT 0|UPDATE|DELETE|SELECT) 0\0/;
/** A row whose only value is NULL, false or 0, which is how a function says that it found nothing. */
const EMPTY_ROW = /D\0\0\0[\n\v]\0.(?:\xff{4}|\0\0\0.[f0])C/;

export function postgresReader(): Reader {
  let unread = Buffer.alloc(0);
  const waiting: string[] = [];
  /** The SQL of prepared statements, by their names. */
  const prepared = new Map<string, string>();
  return {
    // Each message is a letter, a length that counts itself, and fields that end with a zero.
    asked(bytes) {
      unread = Buffer.concat([unread, bytes]);
      while (unread.length >= 5) {
        const end = 1 + Math.max(4, unread.readUInt32BE(1));
        if (unread.length < end) break;
        const type = unread.toString("latin1", 0, 1);
        const [first = "", second = ""] = unread.toString("utf8", 5, end).split("\0", 2);
        unread = unread.subarray(end);
        // The messages Query, Parse and Bind.
        if (type === "Q") waiting.push(first);
        if (type === "P") prepared.set(first, second);
        if (type === "B") waiting.push(prepared.get(second) ?? "EXECUTE");
      }
    },
    answered(bytes) {
      const isEmpty = [NO_ROWS, EMPTY_ROW].some((end) => end.test(bytes.toString("latin1")));
      return waiting.splice(0).map((text) => sqlStatement(text, isEmpty));
    },
  };
}

function sqlStatement(text: string, isEmpty: boolean): Statement {
  const sql = text.replace(SQL_VALUE_OR_COMMENT, " ").replace(/\s+/g, " ");
  const writes = [...sql.matchAll(SQL_WRITE)].map(
    ([, verb = "", table]) => `${verb.toUpperCase()} ${table}`,
  );
  const verb = /[a-z]+/i.exec(sql)?.[0].toUpperCase() ?? "an empty statement";
  const table = /\bFROM ([a-z_"][\w."]*)/i.exec(sql)?.[1];
  const name = writes.join(" with ") || (table ? `${verb} FROM ${table}` : verb);
  return { name, shape: `${withoutIds(sql)} ${isEmpty}` };
}
