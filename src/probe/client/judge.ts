// From what a round showed to its finding, or to the reason why it proves nothing.
import { isSuccess } from "../answer.ts";
import type { Request } from "../http.ts";
import type { Explanation, Finding, Violation } from "../result.ts";
import { causes, GIVE_URL, OLD_ROWS } from "./causes.ts";
import type { Claim, Round } from "./round.ts";
import { hasChangedBody, haveOneBody, isKeyedByPath, keyOf, routeOf } from "./writes.ts";

/** Ends the round. `position` is that of the write which the trial was about. */
export async function judge(
  round: Round,
  claims: Claim[],
  position: number,
  ifLost: Explanation = causes.claimedTooSoon,
): Promise<Finding> {
  const { traffic, client } = round;
  await traffic.allAnswered();
  const isClaimed = claims.includes("success");
  const effects = await client.counter.settle(round.isEffectDue(isClaimed) ? 1 : 0);
  if (effects > 0) client.intents.applied.add(round.intent);
  if (effects > 1) return duplicate(round, effects, position);
  client.intents.hasUnfinished ||= !isClaimed;
  if (effects === 1 && round.hasPassedOldRow && traffic.delivered.length === 0) {
    // No write for this intent arrived, so the effect is the earlier intent's second one.
    return { ...violation(round, "duplicate", effects, causes.oldRowAppliedAgain), expected: 0 };
  }
  if (isClaimed && effects === 0) return violation(round, "lost", effects, ifLost);
  const isStuck = claims.includes("never ended");
  if (round.hasRefusedOldRow && (isStuck || traffic.writes.length === 0)) {
    throw round.cannotMeasure("The client may be waiting for an earlier intent. Empty its outbox.");
  }
  // A real endpoint may ignore the part that changed. Then it accepts the retry, and all is well.
  // A client may also take the refusal for a success, so its claim does not settle this.
  const hasFailure = traffic.successes < traffic.answers.length;
  const isRefused = isClaimed ? !isSuccess(traffic.answers.at(-1)) : hasFailure;
  if ((client.ownReply || isRefused) && hasChangedBody(traffic.delivered)) {
    return violation(round, "mismatch", effects, causes.changedBody);
  }
  if (isStuck) return violation(round, "stuck", effects, causes.neverEnds);
  if (effects === 0 && hasFailure) {
    throw round.cannotMeasure("The endpoint no longer applies the client's requests.");
  }
  const seen = { effects, expected: 1, story: traffic.story };
  if (isClaimed || claims.includes("stopped")) {
    return { outcome: "no violation seen", ...seen, ...(round.note && { note: round.note }) };
  }
  const note =
    "The client never claimed success. If it retries later, raise --timeout, because that retry was not tested. If it never retries by design, lower --timeout to save time.";
  return { outcome: "unresolved", ...seen, note };
}

/** It throws if the probe's own endpoint may have caused the violation. */
export function violation(
  round: Round,
  outcome: Violation,
  effects: number,
  explanation: Explanation,
): Finding {
  const { writes, writesBeforeEachRead, story } = round.traffic;
  // A read after the last write can explain a wrong claim or a long wait, but not a wrong write.
  const lastThatMatters = ["lost", "stuck"].includes(outcome) ? writes.length : writes.length - 1;
  const hasLookedUp = writesBeforeEachRead.some((sent) => sent > 0 && sent <= lastThatMatters);
  if (round.client.ownReply && hasLookedUp) {
    throw round.cannotMeasure(
      `The client looked something up. The probe's own endpoint answers every read with a success, which may have misled it. ${GIVE_URL}`,
    );
  }
  return { outcome, effects, expected: 1, story, ...explanation };
}

function duplicate(round: Round, effects: number, position: number): Finding {
  const { traffic, client } = round;
  const { writes } = traffic;
  if (client.ownReply && new Set(writes.map(routeOf)).size > 1 && !writes.every(isKeyedByPath)) {
    throw round.cannotMeasure(
      `The client wrote to several paths, and the probe's own endpoint cannot know which of them have an effect. ${GIVE_URL}`,
    );
  }
  const attempts = traffic.attemptsAt(position);
  const isMarked = round.allHoldIntent(attempts);
  if (client.ownReply && isMarked && !attempts.some(keyOf) && haveOneBody(attempts)) {
    throw round.cannotMeasure(
      `The attempts were the same and held the intent, but had no Idempotency-Key header. Only your endpoint knows whether it takes the intent as a key. ${GIVE_URL}`,
    );
  }
  if (!isMarked && client.intents.hasUnfinished) {
    throw round.cannotMeasure(`There were ${effects} effects. ${OLD_ROWS}`);
  }
  const isOfOldRow = round.hasPassedOldRow && attempts.length < 2;
  return violation(
    round,
    "duplicate",
    effects,
    isOfOldRow ? causes.oldRowAppliedAgain : causeOf(attempts),
  );
}

function causeOf(attempts: readonly Request[]): Explanation {
  const keys = new Set(attempts.map(keyOf));
  if (keys.has(undefined)) return haveOneBody(attempts) ? causes.noKey : causes.changedRequest;
  return keys.size > 1 ? causes.changedKey : causes.endpointForgot;
}
