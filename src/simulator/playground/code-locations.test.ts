import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { protocolNames } from "../protocols/catalog.ts";
import { senderListing, warehouseListing } from "./code-locations.ts";
import { playgroundListings } from "./listings.ts";
import { playOf } from "./testing/steps.ts";

const folder = new URL("../protocols/", import.meta.url);
const sources = Object.fromEntries(
  readdirSync(folder)
    .flatMap((name) => [
      ...readFileSync(new URL(name, folder), "utf8").matchAll(/#region (\w+)\n(.*?)\n\/\/ #end/gs),
    ])
    .map(([, name, text]) => [name, text]),
);
const listings = playgroundListings(protocolNames, sources);
const marked = ({ text, places }) => places.map(({ line }) => text.split("\n")[line]?.trim());

test("a listing holds the generator and those that it calls, the ones with steps first", () => {
  expect(listings.parts["outbox-dedup"]).toEqual({
    pass: ["relay", "deliver", "recordIntent"],
    reserve: ["applyAtomically", "applyOnce"],
    record: [],
    lookup: ["lookUpReceipt"],
  });
});

test("a generator without source has no listing", () => {
  const partial = playgroundListings(["outbox-dedup"], {
    applyAtomically: sources.applyAtomically,
  });
  expect(senderListing(playOf("outbox-dedup"), partial).text).toBe("");
  expect(warehouseListing(playOf("outbox-dedup"), partial).text).toBe(sources.applyAtomically);
});

test("each worker and each handler is marked at its own line", () => {
  const play = playOf("reconcile-dedup", "t1s1h1r1s1t2s2", 2);
  expect(marked(senderListing(play, listings))).toEqual([
    expect.stringContaining("call(reserve(row)"),
    expect.stringContaining("call(lookup(row))"),
  ]);
  expect(marked(warehouseListing(play, listings))).toEqual([
    expect.stringContaining('transaction("receipt and effect"'),
    expect.stringContaining('transaction("read receipt"'),
  ]);
});

test("a handler that has returned is on no line, and tells its reply", () => {
  expect(warehouseListing(playOf("outbox-dedup", "t1s1h1"), listings).places).toEqual([
    { who: "request 1", doing: "has its reply: applied", line: undefined },
  ]);
});
