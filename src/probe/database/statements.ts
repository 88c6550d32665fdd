// Reads what one connection asks its database, to tell the steps apart and to name them.

export interface Statement {
  /** Fit to print, as in "INSERT INTO charges". Undefined if the protocol cannot be read. */
  readonly name?: string;
  /** Equal whenever the same code asks, whatever the values are. Never print it. */
  readonly shape: string;
}

const SQL_VALUE_OR_COMMENT =
  /\bE'(?:\\.|''|[^'\\])*'|'[^']*'|(\$(?:[a-z_]\w*)?\$).*?\1|--[^\n]*|\/\*.*?\*\//gis;
const SQL_WRITE = /(?<!(?:DO|FOR|KEY) )\b(INSERT INTO|UPDATE|DELETE FROM|MERGE INTO) ([\w."]+)/gi;
/** A command's name, and its first argument, which is a key or a script. */
const REDIS_COMMAND = /(?<=^|\n)\*\d+\r\n\$\d+\r\n([a-z._]+)\r(?:\n\$\d+\r\n([^\r]*))?/gi;
/** An answer of PostgreSQL or Redis that found or changed nothing, as an idle poll's does. */
const NOTHING = /(?:INSERT 0|UPDATE|DELETE|SELECT) 0\0|^(?:[$*]-1|[*:]0|_)\r\n$/;
/** The record with which TLS 1.3 says goodbye. It races with the end of the connection. */
const TLS_CLOSE = Buffer.from("1703030013", "hex");
const POSTGRES_VERSION = 3;

export class StatementReader {
  #protocol: "postgres" | "redis" | "other" | undefined;
  #unread = Buffer.alloc(0);
  #previousShape = "";
  /** The SQL of PostgreSQL's prepared statements, by their names. */
  readonly #prepared = new Map<string, string>();

  asked(bytes: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, bytes]);
  }

  /** The statements to which these bytes are the start of the answer. */
  answered(answer: Buffer): Statement[] {
    if (this.#unread.length === 0 || answer.subarray(0, 5).equals(TLS_CLOSE)) return [];
    const rows = NOTHING.test(answer.toString("latin1")) ? "nothing" : "something";
    return this.#read().map(({ name, shape }) => {
      // Every COMMIT looks the same, so it is known by the statement before it.
      const context = /^(COMMIT|ROLLBACK|EXEC)$/.test(name ?? "") ? this.#previousShape : "";
      this.#previousShape = shape + rows;
      return { name, shape: context + shape + rows };
    });
  }

  #read(): Statement[] {
    if (this.#protocol === "postgres") return this.#readPostgres();
    const bytes = this.#unread;
    this.#unread = Buffer.alloc(0);
    if (!this.#protocol && bytes.length >= 8 && bytes.readInt32BE(0) === bytes.length) {
      // PostgreSQL's start-up message. Before it, 8 bytes may ask whether the server has TLS.
      if (bytes.readInt16BE(4) === POSTGRES_VERSION) this.#protocol = "postgres";
      if (this.#protocol || bytes.length === 8) return [];
    }
    const commands = [...bytes.toString("latin1").matchAll(REDIS_COMMAND)];
    this.#protocol ??= commands[0]?.index === 0 ? "redis" : "other";
    if (this.#protocol === "other") return [{ shape: `${bytes.length} bytes` }];
    return commands.map(([, command = "", first = ""]) => {
      const name = command.toUpperCase();
      return { name, shape: `${name} ${name.startsWith("EVAL") ? first : withoutIds(first)}` };
    });
  }

  /** Each message is a letter, a length that counts itself, and fields that end with a zero. */
  #readPostgres(): Statement[] {
    const texts: string[] = [];
    while (this.#unread.length >= 5) {
      const end = 1 + Math.max(4, this.#unread.readUInt32BE(1));
      if (this.#unread.length < end) break;
      const type = this.#unread.toString("latin1", 0, 1);
      const [first = "", second = ""] = this.#unread.toString("utf8", 5, end).split("\0", 2);
      this.#unread = this.#unread.subarray(end);
      // The messages Query, Parse and Bind.
      if (type === "Q") texts.push(first);
      if (type === "P") this.#prepared.set(first, second);
      if (type === "B") texts.push(this.#prepared.get(second) ?? "EXECUTE");
    }
    return texts.map(sqlStatement);
  }
}

function sqlStatement(text: string): Statement {
  const sql = text.replace(SQL_VALUE_OR_COMMENT, " ").replace(/\s+/g, " ");
  const writes = [...sql.matchAll(SQL_WRITE)].map(
    ([, verb = "", table]) => `${verb.toUpperCase()} ${table}`,
  );
  const verb = /[a-z]+/i.exec(sql)?.[0].toUpperCase() ?? "an empty statement";
  const table = /\bFROM ([a-z_"][\w."]*)/i.exec(sql)?.[1];
  const name = writes.join(" with ") || (table ? `${verb} FROM ${table}` : verb);
  return { name, shape: withoutIds(sql) };
}

/** A word with a digit is a number, a key, or a name that was made up, such as a savepoint's. */
function withoutIds(text: string): string {
  return text.replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? "?" : word));
}
