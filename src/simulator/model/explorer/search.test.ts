import { expect, test } from "vitest";
import { cutOffFromGoal, search, wayTo } from "./search.ts";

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
    initial: [
      { managers: each("working"), voted: each(false), heard: each(false), decision: null },
    ],
    keyOf: JSON.stringify,
    edgesFrom: (now) =>
      [...successors(now)].map((change) => ({ state: { ...now, ...change }, costly: false })),
  };
}

/** Edges are written "a>b", "a$b" where they cost 1, or "a~b" where they are unusual. */
function graph(...edges) {
  return {
    initial: ["a"],
    keyOf: (state) => state,
    edgesFrom: (state, hasBudget) =>
      edges
        .filter((edge) => edge[0] === state && (hasBudget || edge[1] !== "$"))
        .map((edge) => ({
          action: edge,
          state: edge[2],
          costly: edge[1] === "$",
          unusual: edge[1] === "~",
        })),
  };
}

const visitsOf = (model, budget) => [...search(model, { ...NO_LIMIT, budget })];
const bestWay = (visits, goal) => wayTo(visits.find(({ state }) => state === goal)).actions;

test.each([
  [3, 288],
  [5, 8832],
])("two-phase commit with %i resource managers has %i states", (managers, states) => {
  expect(visitsOf(twoPhaseCommit(managers), 0)).toHaveLength(states);
});

const firstCutOff = (...given) => cutOffFromGoal(...given)[0];

test("a longer way with fewer faults wins", () => {
  expect(bestWay(visitsOf(graph("a$z", "a>b", "b>c", "c>z"), 2), "z")).toEqual([
    "a>b",
    "b>c",
    "c>z",
  ]);
});

test("of ways with as many faults, the shorter wins, wherever its fault lies", () => {
  const early = ["a$p", "p>q", "q>r", "r>s", "s>z"];
  expect(bestWay(visitsOf(graph(...early, "a>b", "b>c", "c$z"), 1), "z")).toEqual([
    "a>b",
    "b>c",
    "c$z",
  ]);
  expect(bestWay(visitsOf(graph("a$p", "p>z", "a>b", "b>c", "c$z"), 1), "z")).toEqual([
    "a$p",
    "p>z",
  ]);
});

test("nothing beyond the budget is visited", () => {
  expect(visitsOf(graph("a$b", "b$c"), 1).map(({ state }) => state)).toEqual(["a", "b"]);
});

test("a cycle is cut off from the goal only if no free edge leaves it", () => {
  const cutOffFromGoal = (...edges) =>
    firstCutOff(visitsOf(graph(...edges), 2), (state) => state === "z")?.state;
  expect(cutOffFromGoal("a>z", "a$b", "b>c", "c>b", "c$z")).toBe("b");
  expect(cutOffFromGoal("a>z", "a$b", "b>c", "c>b", "c>z")).toBeUndefined();
});

test("an unusual edge loses to a longer way, and wins against a fault", () => {
  expect(bestWay(visitsOf(graph("a~z", "a>b", "b>z"), 1), "z")).toEqual(["a>b", "b>z"]);
  expect(bestWay(visitsOf(graph("a$z", "a~b", "b~z"), 1), "z")).toEqual(["a~b", "b~z"]);
});

function searchWithin(model, maxStates) {
  const [searching, visits] = [search(model, { budget: 0, maxStates }), []];
  for (let next = searching.next(); ; next = searching.next()) {
    if (next.done) return { visits, stop: next.value };
    visits.push(next.value);
  }
}

test("a search stops at one state past its limit", () => {
  expect(searchWithin(twoPhaseCommit(3), 287).stop.reason).toContain("limit of 287 states");
  expect(searchWithin(twoPhaseCommit(3), 288).stop).toBeUndefined();
});

test("a state that a stopped search did not expand may still lead to the goal", () => {
  const { visits, stop } = searchWithin(graph("a>b", "b>c", "c>d", "d>z"), 2);
  expect(firstCutOff(visits, (state) => state === "z", stop.frontier)).toBeUndefined();
});
