import { expect, test } from "vitest";
import { firstCutOff, pathTo, SearchLimitError, search } from "./search.ts";

const NO_LIMIT = { budget: 0, maxStates: Number.POSITIVE_INFINITY };

/** Gray and Lamport's two-phase commit: messages are a set that only grows. */
function twoPhaseCommit(managers) {
  const each = (value) => Array(managers).fill(value);
  function* successors(now) {
    const becomes = (index, state) => ({ managers: now.managers.with(index, state) });
    if (now.decision === null) {
      yield { decision: "aborted" };
      if (now.heard.every(Boolean)) yield { decision: "committed" };
    }
    for (const [index, state] of now.managers.entries()) {
      if (now.decision === null && now.voted[index]) yield { heard: now.heard.with(index, true) };
      if (now.decision !== null) yield becomes(index, now.decision);
      if (state !== "working") continue;
      yield { ...becomes(index, "prepared"), voted: now.voted.with(index, true) };
      yield becomes(index, "aborted");
    }
  }
  return {
    initial: { managers: each("working"), voted: each(false), heard: each(false), decision: null },
    keyOf: JSON.stringify,
    edgesFrom: (now) =>
      [...successors(now)].map((change) => ({ state: { ...now, ...change }, costly: false })),
  };
}

/** Edges are written "a>b", or "a$b" where they cost 1. */
function graph(...edges) {
  return {
    initial: "a",
    keyOf: (state) => state,
    edgesFrom: (state, mayPay) =>
      edges
        .filter((edge) => edge[0] === state && (mayPay || edge[1] === ">"))
        .map((edge) => ({ action: edge, state: edge[2], costly: edge[1] === "$" })),
  };
}

const visitsOf = (model, budget) => [...search(model, { ...NO_LIMIT, budget })];
const wayTo = (visits, goal) => pathTo(visits.find(({ state }) => state === goal));

test.each([
  [3, 288],
  [5, 8832],
])("two-phase commit with %i resource managers has %i states", (managers, states) => {
  expect(visitsOf(twoPhaseCommit(managers), 0)).toHaveLength(states);
});

test("a longer way with fewer faults wins", () => {
  expect(wayTo(visitsOf(graph("a$z", "a>b", "b>c", "c>z"), 2), "z")).toEqual(["a>b", "b>c", "c>z"]);
});

test("of ways with as many faults, the shorter wins, wherever its fault lies", () => {
  const early = ["a$p", "p>q", "q>r", "r>s", "s>z"];
  expect(wayTo(visitsOf(graph(...early, "a>b", "b>c", "c$z"), 1), "z")).toEqual([
    "a>b",
    "b>c",
    "c$z",
  ]);
  expect(wayTo(visitsOf(graph("a$p", "p>z", "a>b", "b>c", "c$z"), 1), "z")).toEqual(["a$p", "p>z"]);
});

test("nothing beyond the budget is visited", () => {
  expect(visitsOf(graph("a$b", "b$c"), 1).map(({ state }) => state)).toEqual(["a", "b"]);
});

test("a cycle is cut off from the goal only if no free edge leaves it", () => {
  const cutOff = (...edges) =>
    firstCutOff(visitsOf(graph(...edges), 2), (state) => state === "z")?.state;
  expect(cutOff("a>z", "a$b", "b>c", "c>b", "c$z")).toBe("b");
  expect(cutOff("a>z", "a$b", "b>c", "c>b", "c>z")).toBeUndefined();
});

test("a search fails at one state past its limit", () => {
  const within = (maxStates) => () => [...search(twoPhaseCommit(3), { budget: 0, maxStates })];
  expect(within(287)).toThrow(SearchLimitError);
  expect(within(288)()).toHaveLength(288);
});
