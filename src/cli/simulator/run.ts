import { UsageError } from "../../common/errors.ts";
import { BoundaryNotReached } from "../../simulator/driver/passes.ts";
import {
  boundaries,
  type CaseResult,
  eventsOf,
  type RunOptions,
  run,
} from "../../simulator/index.ts";
import { describeViolation } from "../../simulator/trace/outcomes.ts";
import { describeCounts } from "../../simulator/trace/phrases.ts";
import { type CaseFlags, withCaseHost } from "./case-host.ts";
import { printCase, printJson } from "./print.ts";
import { protocolNamed } from "./protocol-argument.ts";

interface RunFlags extends CaseFlags {
  readonly cut?: number[];
  readonly resubmit: boolean;
  readonly interrupt?: RunOptions["interrupt"];
}

type Case = { readonly cuts: number[] } & CaseResult;

export async function runCommand(argument: string, flags: RunFlags): Promise<void> {
  const { cut, json, resubmit, interrupt } = flags;
  const protocol = await protocolNamed(argument);
  await withCaseHost({ ...flags, hasChildren: interrupt === "kill" }, async (store) => {
    const runCase = async (cuts: number[]): Promise<Case> => ({
      cuts,
      ...(await run(protocol, cuts, { store, resubmit, interrupt })),
    });
    if (cut) (json ? printJson : printOne)(await runCase(cut));
    else (json ? printJson : printAll)(await atEachBoundary(runCase));
  });
}

/** A user's protocol need not have all five boundaries, but it needs at least one. */
async function atEachBoundary(runCase: (cuts: number[]) => Promise<Case>): Promise<Case[]> {
  const cases: Case[] = [];
  for (const boundary of boundaries) {
    try {
      cases.push(await runCase([boundary]));
    } catch (error) {
      if (!(error instanceof BoundaryNotReached)) throw error;
    }
  }
  if (cases.length > 0) return cases;
  throw new UsageError(
    "The first pass never reaches a boundary, so run has nowhere to stop it. Add " +
      "yield* boundary(0) where it should stop, or use explore, which needs none.",
  );
}

function printOne(result: Case): void {
  const { trace, intents, violations } = result;
  const stops = eventsOf(trace, "crash").map(({ boundary }) => boundary);
  const where = `${trace.protocol}, interrupted at boundary ${stops.join(", then ")}`;
  const verdict = violations.map(describeViolation).join(", ") || "right";
  printCase(`${where}: ${describeCounts(intents)} (${verdict})`, result);
}

function printAll(cases: Case[]): void {
  for (const each of cases) {
    printOne(each);
    console.log();
  }
  const effects = cases.map((each) => each.effects).join(" ");
  console.log(`N at boundaries ${cases.map(({ cuts }) => cuts).join(" ")}: ${effects}`);
}
