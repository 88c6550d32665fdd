// What the route and the tool do with input that is wrong, or only unusual.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { answers } from "../support/recipe-warehouse.ts";
import { bearing, patiently, seal, shop } from "./testing/install.ts";
import { testSafeguards } from "./testing/safeguards.ts";

/** Without a Content-Length, the body goes in chunks. */
async function post(url, options = {}) {
  const {
    key = "k1",
    method = "POST",
    body = JSON.stringify(bearing),
    ends = true,
  } = options;
  const headers = {
    Authorization: "Bearer test-a",
    "Transfer-Encoding": "chunked",
    ...(key && { "Idempotency-Key": key }),
  };
  const sent = request(url, { method, headers, agent: false }).on(
    "error",
    () => {},
  );
  sent.write(body);
  if (ends) sent.end();
  const [{ statusCode }] = await once(sent, "response");
  sent.destroy();
  return statusCode;
}

const safeguards = {
  "a key is the same with and without quotes": {
    damage: ["route.ts", ".exec(header)?.[2]", ".exec(header)?.[0]"],
    async story({ warehouse: { url }, reserved }) {
      for (const key of ["k1", '"k1"'])
        expect(await post(url, { key })).toBe(201);
      return reserved();
    },
    endings: [1, 2],
  },
  "only POST /reservations reserves a part": {
    damage: [
      "route.ts",
      'method !== "POST" || url !== "/reservations"',
      "false",
    ],
    async story({ warehouse: { url }, reserved }) {
      return [
        await post(url, { method: "DELETE" }),
        await post(`${url}/R-1/cancel`, { key: "k2" }),
        await reserved(),
      ];
    },
    endings: [
      [404, 404, 0],
      [201, 201, 2],
    ],
  },
  "a body has a limit": {
    damage: [
      "route.ts",
      "text.length > 10_000) return",
      "false) return",
    ],
    story: ({ warehouse: { url } }) =>
      post(url, { body: JSON.stringify(bearing).padEnd(10_001) }),
    endings: [413, 201],
  },
  "an order's id may be in any language": {
    damage: [
      "order.ts",
      'createHash("sha256").update(id).digest("hex")',
      "encodeURIComponent(id)",
    ],
    async story({ pool, reserveTool, attempt, states }) {
      await reserveTool(pool, "订单".repeat(14), [bearing]);
      await attempt();
      return states();
    },
    endings: [["done"], ["unknown"]],
  },
  "a reason with a NUL settles its row": {
    damage: ["relay.ts", 'detail.replaceAll("\\0", "")', "detail"],
    async story({ order, attempt, states }) {
      await order(bearing);
      await attempt(
        answers(422, { outcome: "refused", reason: "no\0" }),
      ).catch(() => {});
      return states();
    },
    endings: [["refused"], ["pending"]],
  },
  "an id that the database refuses is not to be repeated": {
    damage: ["tool.ts", "/^2[23]/.test(code)", "false"],
    async story({ pool, reserveTool }) {
      const notes = [];
      for (const id of ["a\0", "", "x".repeat(5000)])
        notes.push((await reserveTool(pool, id, [bearing])).note);
      return notes;
    },
    endings: [
      [
        expect.stringMatching(/^This call changed nothing.*0x00/),
        ...Array(2).fill(
          expect.stringContaining("1 to 200 characters"),
        ),
      ],
      Array(3).fill("Not known. Repeat this same call."),
    ],
  },
};

describeWithServer("the recipe's input", () => {
  testSafeguards(safeguards);

  test("a long body is refused before it ends", async () => {
    const { url } = (await shop()).warehouse;
    expect(
      await post(url, { body: " ".repeat(1e6), ends: false }),
    ).toBe(413);
  });

  test("the connection of a long body serves the next request", async () => {
    const { url } = (await shop()).warehouse;
    const head = (length) =>
      `POST /reservations HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer test-a\r\nIdempotency-Key: k\r\nContent-Length: ${length}\r\n\r\n`;
    const body = JSON.stringify(bearing);
    const socket = connect(new URL(url).port, "127.0.0.1");
    let received = "";
    socket.on("data", (chunk) => {
      received += chunk;
    });
    socket.write(
      head(1e6) + " ".repeat(1e6) + head(body.length) + body,
    );
    await expect
      .poll(() => received.match(/HTTP\/1.1 \d+/g), patiently)
      .toEqual(["HTTP/1.1 413", "HTTP/1.1 201"]);
    socket.destroy();
  });

  test("an unknown part is not out of stock", async () => {
    const { order, attempt } = await shop();
    const lines = [seal, { part: "bolt", quantity: 1 }];
    await order(...lines);
    await attempt();
    await attempt();
    expect((await order(...lines)).lines).toMatchObject([
      { state: "refused", detail: "out of stock" },
      { state: "refused", detail: "unknown part" },
    ]);
  });

  test("bad input is refused with its rule, and leaves no row", async () => {
    const { pool, column, order, reserveTool, warehouse } =
      await shop();
    for (const [line, rule] of [
      [null, "part is text"],
      [{ ...bearing, quantity: -1 }, "from 1 to 1000"],
      [{ ...bearing, quantity: "1" }, "a whole number"],
      [{ ...bearing, unit: "box" }, "only part and quantity"],
      [{ ...bearing, part: "a\0" }, "part is text"],
    ]) {
      expect((await order(bearing, line)).note).toMatch(
        new RegExp(`in line 2, .*${rule}`),
      );
      expect(
        await post(warehouse.url, { body: JSON.stringify(line) }),
      ).toBe(400);
    }
    expect((await order()).note).toContain("1 to 1000 lines");
    expect((await reserveTool(pool, "o", bearing)).note).toContain(
      "is a list",
    );
    expect(await post(warehouse.url, { body: "{" })).toBe(400);
    // Node joins a header that came twice, which would make a new key.
    for (const key of [
      null,
      '""',
      '"k1',
      ["k1", "k1"],
      "k".repeat(256),
    ])
      expect(await post(warehouse.url, { key })).toBe(400);
    expect(
      await column(
        "SELECT id FROM orders UNION SELECT key FROM receipts",
      ),
    ).toEqual([]);
  });
});
