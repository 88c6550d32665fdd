import { count } from "../../common/count.ts";
import {
  describeBounds,
  type ExploreOptions,
  explore,
  type Protocol,
  replay,
  type Verdict,
  violationNames,
} from "../../simulator/index.ts";
import { describeUndeclared } from "../../simulator/model/explorer/explore.ts";
import { SearchLimitError } from "../../simulator/model/explorer/search.ts";
import { meanings } from "../../simulator/model/violations.ts";
import { printJson, printStory } from "./print.ts";
import { withProtocol } from "./protocol-argument.ts";

export function exploreCommand(
  argument: string,
  { json, ...options }: ExploreOptions & { json?: boolean },
): Promise<void> {
  return withProtocol(argument, async (protocol) => {
    try {
      const verdict = await explore(protocol, options);
      if (json) printJson(verdict);
      else await printVerdict(protocol, verdict);
      if (Object.keys(verdict.violations).length > 0) process.exitCode = 1;
    } catch (error) {
      if (!(error instanceof SearchLimitError)) throw error;
      console.error(error.message);
      process.exitCode = 3;
    }
  });
}

async function printVerdict(protocol: Protocol, verdict: Verdict): Promise<void> {
  const found = violationNames.filter((name) => verdict.violations[name]);
  console.log(`${protocol.name}: ${found.join(", ") || "no violation within these bounds"}`);
  console.log(`Bounds: ${describeBounds(verdict.bounds)}. ${verdict.states} states searched.`);
  const undeclared = describeUndeclared(verdict);
  if (undeclared) console.log(undeclared);
  for (const name of violationNames) {
    const counterexample = verdict.violations[name];
    if (!counterexample) continue;
    const { faults, schedule } = counterexample;
    console.log(`\n${name}, with ${count(faults, "fault")}: ${meanings[name]}`);
    printStory((await replay(protocol, schedule, { store: "memory" })).trace);
  }
}
