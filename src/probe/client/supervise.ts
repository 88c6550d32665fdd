import { poll, seconds } from "../limits.ts";
import type { Claim, Round } from "./round.ts";

const LONGEST_PAUSE_BETWEEN_RUNS_MS = 2000;

/**
 * Runs the client again while it fails, until the time is up. A few quick runs would not do: the
 * client may refuse to send until its lease or back-off ends, and the duplicate comes only then.
 *
 * But a client cannot tell a lost request from a lost reply. If it has once sent nothing for the
 * whole time, a later failure that looks the same to it gets only one more run. That hides no
 * violation behind a pass, because the earlier round is already unresolved.
 */
export async function supervise(round: Round, who = "The client"): Promise<Claim> {
  const { counter, limits, neverRetried, showWait } = round.client;
  let claim = await round.runOnce(who);
  const failure = round.seenByClient;
  const isOver = async (): Promise<boolean> => claim !== "nothing" || (await counter.soFar()) > 1;
  const runAgain = async (): Promise<boolean> => {
    claim = await round.runOnce(who);
    return isOver();
  };
  if (await isOver()) return claim;
  round.tell(`${who} was run again with the same intent, and again whenever it failed.`);
  if (await runAgain()) return claim;
  if (neverRetried.has(round.seenByClient)) {
    round.tell("The probe did not wait again: the client had not retried this failure before.");
    return claim;
  }
  showWait(`Your client fails. Running it again for up to ${seconds(limits)} (--timeout)`);
  if (await poll(runAgain, limits, LONGEST_PAUSE_BETWEEN_RUNS_MS)) return claim;
  round.tell(`${who} was still failing after ${seconds(limits)}.`);
  if (round.seenByClient === failure) neverRetried.add(failure);
  return claim;
}
