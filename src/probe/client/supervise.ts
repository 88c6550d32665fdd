import { poll, seconds } from "../limits.ts";
import type { Claim, Round } from "./round.ts";

const LONGEST_PAUSE_BETWEEN_RUNS_MS = 2000;
const SHORT_PATIENCE_MS = 400;

/**
 * Runs the client again while it fails, until the time is up. A few quick runs would not do: the
 * client may refuse to send until its lease or back-off ends, and the duplicate comes only then.
 *
 * The whole time is spent in vain only once. That round is unresolved, so the shorter waits after
 * it cannot hide a violation behind a pass.
 */
export async function supervise(
  round: Round,
  who = "The client",
  first = round.runOnce(who),
): Promise<Claim> {
  const { client } = round;
  let claim = await first;
  const isOver = async (): Promise<boolean> =>
    claim !== "nothing" || (await client.counter.soFar()) > 1;
  const runAgain = async (): Promise<boolean> => {
    claim = await round.runOnce(who);
    return isOver();
  };
  if (await isOver()) return claim;
  round.tell(`${who} was run again with the same intent, and again whenever it failed.`);
  if (await runAgain()) return claim;
  const { patience } = client;
  if (patience === client.limits) {
    client.showWait(
      `Your client fails. Running it again for up to ${seconds(patience)} (--timeout)`,
    );
  }
  if (await poll(runAgain, patience, LONGEST_PAUSE_BETWEEN_RUNS_MS)) return claim;
  round.tell(`${who} was still failing after ${seconds(patience)}.`);
  client.patience = { ...patience, timeoutMs: Math.min(patience.timeoutMs, SHORT_PATIENCE_MS) };
  return claim;
}
