import { expect, test } from "vitest";
import { localDatabase } from "./address.ts";
import { connectionReader } from "./reader.ts";

function message(type, ...fields) {
  const body = Buffer.from(fields.map((field) => `${field}\0`).join(""));
  const length = Buffer.alloc(4);
  length.writeInt32BE(body.length + 4);
  return Buffer.concat([Buffer.from(type), length, body]);
}

/** A PostgreSQL connection. The function sends bytes, and gives the statements of the answer. */
function connection() {
  const reader = connectionReader();
  const ask = (bytes, answer = "INSERT 0 1\0") => {
    for (const part of [bytes.subarray(0, 3), bytes.subarray(3)]) reader.asked(part);
    return reader.answered(Buffer.from(answer));
  };
  reader.asked(message("", "\0\x03\0\0user", "me"));
  return ask;
}

test.each([
  ["insert into shop.charges values ('UPDATE s3cret')", "INSERT INTO shop.charges"],
  [
    "SELECT E'\\' FROM s3cret', $a$ FROM s3cret $a$ FROM jobs FOR UPDATE SKIP LOCKED",
    "SELECT FROM jobs",
  ],
  ["/* DELETE FROM s3cret */ -- UPDATE s3cret\nCOMMIT", "COMMIT"],
  ["INSERT INTO a VALUES (1) ON CONFLICT (k) DO UPDATE SET k = 1", "INSERT INTO a"],
  ["WITH x AS (UPDATE a SET n = 1) INSERT INTO b SELECT 1", "UPDATE a with INSERT INTO b"],
])("%s is named without its values", (sql, name) => {
  expect(connection()(message("Q", sql))[0].name).toBe(name);
});

test("a shape ignores values and preparation, and tells an idle poll from one that found work", () => {
  const ask = connection();
  const shapeOf = (sql, answer) => ask(message("Q", sql), answer)[0].shape;
  const update = (value) => `UPDATE jobs SET n = ${value}, who = '${value}x'`;
  expect(shapeOf(update(9))).toBe(shapeOf(update(10)));
  expect(shapeOf(update(9))).not.toBe(shapeOf(update(9), "UPDATE 0\0"));
  const taken = (row) => shapeOf("SELECT take_job()", `${row}C\0\0\0\rSELECT 1\0`);
  const nothing = "D\0\0\0\v\0\x01\0\0\0\x010";
  expect(taken(nothing)).not.toBe(taken(nothing.replace(/0$/, "7")));
  expect(ask(message("P", "s1", update(1)))).toEqual([]);
  expect(ask(message("B", "", "s1"))[0].shape).toBe(shapeOf(update(2)));
});

test("each Redis reply belongs to the oldest command, however the bytes are divided", () => {
  const reader = connectionReader();
  reader.asked(Buffer.from("*1\r\n$4\r\nrpop\r\n*1\r\n$4\r\nmget\r\n*1\r\n$4\r\nincr\r\n"));
  const parts = ["$-1\r\n*2\r\n$4\r\na\r\nb", "\r\n:1\r", "\n:1\r\n"];
  const names = parts.map((part) => reader.answered(Buffer.from(part)).map(({ name }) => name));
  expect(names).toEqual([["RPOP"], [], ["MGET", "INCR"]]);
});

test("Redis commands differ by their keys, but not by the ids in them", () => {
  const shapeOf = (...words) => {
    const reader = connectionReader();
    const fields = words.map((word) => `$${word.length}\r\n${word}\r\n`);
    reader.asked(Buffer.from(`*${words.length}\r\n${fields.join("")}`));
    return reader.answered(Buffer.from("+OK\r\n"))[0].shape;
  };
  expect(shapeOf("SET", "shop:receipt:abc-1")).toBe(shapeOf("SET", "shop:receipt:2-def"));
  expect(shapeOf("SET", "shop:receipt:abc-1")).not.toBe(shapeOf("SET", "shop:heartbeat"));
  expect(shapeOf("EVALSHA", "a1")).not.toBe(shapeOf("EVALSHA", "b2"));
});

test.each([
  [
    "postgresql+psycopg://me:p%40ss@localhost/shop?sslmode=disable",
    "postgresql+psycopg://me:p%40ss@localhost:9/shop?sslmode=disable",
  ],
  ["postgres://me@/shop?host=/tmp&options=-c%20a", "postgres://me@127.0.0.1:9/shop?options=-c%20a"],
  ["redis://[::1]", "redis://127.0.0.1:9"],
])("%s keeps all but its server", (url, relayed) => {
  expect(localDatabase(url).withPort(9)).toBe(relayed);
});
