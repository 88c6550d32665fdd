import { count } from "../../common/wording.ts";
import {
  type ExploreOptions,
  explore,
  type Protocol,
  replay,
  type Verdict,
} from "../../simulator/index.ts";
import { meaningOf } from "../../simulator/language/properties.ts";
import { describeSearch } from "../../simulator/model/explorer/verdict.ts";
import { SearchLimitError } from "../../simulator/model/explorer/violations.ts";
import { printJson, printStory } from "./print.ts";
import { protocolNamed } from "./protocol-argument.ts";

export async function exploreCommand(
  argument: string,
  { json, ...options }: ExploreOptions & { json?: boolean },
): Promise<void> {
  const protocol = await protocolNamed(argument);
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
}

async function printVerdict(protocol: Protocol, verdict: Verdict): Promise<void> {
  const found = Object.keys(verdict.violations).join(", ");
  console.log(`${protocol.name}: ${found || "no violation within these bounds"}`);
  for (const line of describeSearch(verdict)) console.log(line);
  for (const [name, counterexample] of Object.entries(verdict.violations)) {
    if (!counterexample || counterexample.unreached) {
      console.log(`\n${name}: ${meaningOf(protocol, name)}`);
      continue;
    }
    const { faults, schedule } = counterexample;
    console.log(`\n${name}, with ${count(faults, "fault")}: ${meaningOf(protocol, name)}`);
    printStory((await replay(protocol, schedule, { store: "memory" })).trace);
  }
}
