import { readFileSync } from "node:fs";
import { messageOf, UsageError } from "../../common/errors.ts";
import { replay, type Schedule, type Verdict } from "../../simulator/index.ts";
import { describeCounts } from "../../simulator/trace/phrases.ts";
import { type CaseFlags, withCaseHost } from "./case-host.ts";
import { printCase, printJson } from "./print.ts";
import { protocolNamed } from "./protocol-argument.ts";

export async function replayCommand(
  argument: string,
  file: string,
  flags: CaseFlags,
): Promise<void> {
  const schedule = scheduleIn(readJson(file));
  const protocol = await protocolNamed(argument);
  await withCaseHost(flags, async (store) => {
    // Without --store, the schedule decides whether SQLite can run it.
    const isChosen = flags.store !== undefined || flags.postgresUrl !== undefined;
    const result = await replay(protocol, schedule, isChosen ? { store } : {});
    const violations =
      result.violations.join(", ") ||
      (result.atRest ? "no violation" : "not at rest, and no violation so far");
    if (flags.json) printJson(result);
    else printCase(`${protocol.name}: ${describeCounts(result.intents)} (${violations})`, result);
    if (result.store !== store && !flags.json) {
      console.log(
        "Ran in memory, since its transactions overlap. To use a server, add --postgres-url.",
      );
    }
    if (result.violations.length > 0) process.exitCode = 1;
  });
}

/** A schedule, or what `explore --json` printed, of which the first counterexample is taken. */
function scheduleIn(saved: Schedule | Verdict): Schedule {
  if (!("violations" in Object(saved))) return saved as Schedule;
  const first = Object.values((saved as Verdict).violations ?? {}).find((each) => !each?.unreached);
  if (!first) throw new UsageError("That verdict has no counterexample to replay.");
  return first.schedule;
}

function readJson(file: string): Schedule | Verdict {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
  } catch (error) {
    throw new UsageError(`Cannot read ${file} as JSON in UTF-8: ${messageOf(error)}`);
  }
}
