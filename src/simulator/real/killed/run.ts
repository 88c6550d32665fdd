import { checkChoice, checkOptionNames } from "../../../common/check-input.ts";
import type { CaseResult } from "../../live/cases/case-setup.ts";
import { type CaseOptions, caseOptionNames, run as runCase } from "../../live/cases/run.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { sourceOf } from "../processes/protocol-source.ts";
import { withSharedCase } from "../processes/shared-case.ts";
import { passWithKill } from "./killed-pass.ts";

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
  if (interrupt === "exception") return runCase(choice, cut, rest);
  const runPass = passWithKill(await sourceOf(resolveProtocol(choice), module));
  return runCase(choice, cut, rest, { suffix: "-kill", withCase: withSharedCase, runPass });
}
