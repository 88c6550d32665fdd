import { expect, test } from "vitest";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { Catalogue } from "./catalogue.ts";

const catalogue = new Catalogue(protocolNames.map(resolveProtocol));
const dedup = catalogue.get("outbox-dedup");

test("a pair that is on the list keeps its name", () => {
  expect(catalogue.exchange(dedup, "receiver", "mark-first").name).toBe("outbox-no-dedup");
});

test("any other pair has a name by which it is found again", () => {
  const { name } = catalogue.exchange(dedup, "sender", "outbox-lease");
  expect(catalogue.get(name)).toEqual({
    name: "outbox-lease+outbox-dedup",
    sender: catalogue.get("outbox-lease").sender,
    receiver: dedup.receiver,
  });
  expect(() => catalogue.get("outbox-lease+nothing")).toThrow("There is no protocol");
});
