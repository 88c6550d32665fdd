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
import { describeViolation } from "../../simulator/trace/outcomes.ts";
import { printJson, printStory } from "./print.ts";
import { protocolNamed } from "./protocol-argument.ts";

export async function exploreCommand(
  argument: string,
  { json, ...options }: ExploreOptions & { json?: boolean },
): Promise<void> {
  const protocol = await protocolNamed(argument);
  const verdict = await explore(protocol, options);
  if (json) printJson(verdict);
  else await printVerdict(protocol, verdict);
  if (Object.keys(verdict.violations).length > 0) process.exitCode = 1;
}

async function printVerdict(protocol: Protocol, verdict: Verdict): Promise<void> {
  const found = Object.keys(verdict.violations).map(describeViolation).join(", ");
  console.log(`${protocol.name}: ${found || "no violation within these bounds"}`);
  for (const line of describeSearch(verdict)) console.log(line);
  for (const [name, counterexample] of Object.entries(verdict.violations)) {
    const reached = counterexample?.unreached ? undefined : counterexample;
    const faults = reached ? `, with ${count(reached.faults, "fault")}` : "";
    console.log(`\n${describeViolation(name)}${faults}: ${meaningOf(protocol, name)}`);
    if (reached) printStory((await replay(protocol, reached.schedule, { store: "memory" })).trace);
  }
}
