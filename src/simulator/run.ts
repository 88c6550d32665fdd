import { checkChoice, checkOptionNames } from "../common/check-input.ts";
import type { CaseResult } from "./driver/case.ts";
import { type CaseOptions, caseOptionNames, runCase } from "./driver/run-case.ts";
import { withCase } from "./in-process/with-case.ts";
import { passWithKill } from "./multi-process/killed/killed-pass.ts";
import { sourceOf } from "./multi-process/processes/protocol-source.ts";
import { withSharedCase } from "./multi-process/processes/shared-case.ts";
import { type ProtocolChoice, resolveProtocol } from "./protocols/catalog.ts";

export interface RunOptions extends CaseOptions {
  /** With "kill", each pass is a process of its own, and is stopped by SIGKILL. */
  readonly interrupt?: "exception" | "kill";
  /** With "kill" and a protocol that did not come from `loadProtocol`: the file that exports it. */
  readonly module?: string | URL;
}

/** Interrupts one pass at each boundary in turn, by an exception or a kill, and counts the effects. */
export async function run(
  choice: ProtocolChoice,
  cut: number | readonly number[],
  options: RunOptions = {},
): Promise<CaseResult> {
  checkOptionNames(options, [...caseOptionNames, "interrupt", "module"]);
  const { interrupt = "exception", module, ...rest } = options;
  checkChoice("way to interrupt", interrupt, ["exception", "kill"]);
  if (interrupt === "exception") return runCase(choice, cut, rest, { withCase });
  const runPass = passWithKill(await sourceOf(resolveProtocol(choice), module));
  return runCase(choice, cut, rest, { suffix: "-kill", withCase: withSharedCase, runPass });
}
