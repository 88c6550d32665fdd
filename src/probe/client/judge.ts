// From what a round showed to its finding, or to the reason why it proves nothing.
import { meaningOf } from "../http.ts";
import type { Explanation, Finding, Violation } from "../result.ts";
import { causeOfDuplicate, causes, EMPTY_OUTBOX, GIVE_URL } from "./causes.ts";
import type { Claim, Round } from "./round.ts";
import { hasChangedBody, identityOf, intentsIn, isKeyedByPath, keyOf, routeOf } from "./writes.ts";

export interface ClientFinding extends Finding {
  /** A duplicate whose second effect may have come from an old row in the client's outbox. */
  readonly mayBeOldRow?: boolean;
}

/** Ends the round. `position` is that of the write which the trial was about. */
export async function judge(
  round: Round,
  claims: Claim[],
  position: number,
  ifLost: Explanation = causes.claimedTooSoon,
): Promise<ClientFinding> {
  const { traffic, client } = round;
  await traffic.allAnswered();
  const isClaimed = claims.includes("success");
  const isAccepted = traffic.successes >= client.usual.writes;
  const effects = await client.counter.settle(isClaimed || isAccepted ? 1 : 0);
  if (!isClaimed) client.intents.leaveUnfinished(round.intent, effects);
  if (effects > 1) return duplicate(round, effects, position);
  if (effects === 1 && round.hasPassedOldRow && traffic.delivered.length === 0) {
    // No write for this intent arrived, so the effect is the earlier intent's second one.
    return { ...violation(round, "duplicate", effects, causes.oldRowAppliedAgain), expected: 0 };
  }
  if (isClaimed && effects === 0) return violation(round, "lost", effects, ifLost);
  const isStuck = claims.includes("never ended");
  if (round.hasRefusedOldRow && (isStuck || traffic.writes.length === 0)) {
    throw round.cannotMeasure(`The client may be waiting for an earlier intent. ${EMPTY_OUTBOX}`);
  }
  // A real endpoint may ignore the part that changed. Then it accepts the retry, and all is well.
  // A client may also take the refusal for a success, so its claim does not settle this.
  const isRefused = isClaimed
    ? meaningOf(traffic.answers.at(-1)) !== "success"
    : traffic.successes < traffic.answers.length;
  if ((client.ownReply || isRefused) && hasChangedBody(traffic.delivered)) {
    return violation(round, "mismatch", effects, causes.changedBody);
  }
  if (isStuck) return violation(round, "stuck", effects, causes.neverEnds);
  if (traffic.writes.length === 0) throw round.cannotMeasure("The client sent nothing.");
  if (effects === 0 && traffic.answers.some((answer) => meaningOf(answer) !== "success")) {
    throw round.cannotMeasure("The endpoint no longer applies the client's requests.");
  }
  const outcome = isClaimed ? "no violation seen" : "unresolved";
  return { outcome, effects, expected: 1, story: traffic.story };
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

function duplicate(round: Round, effects: number, position: number): ClientFinding {
  const { traffic, client, intent } = round;
  const { writes } = traffic;
  const routes = new Set(writes.map(routeOf));
  if (client.ownReply && routes.size > 1 && !writes.every(isKeyedByPath)) {
    throw round.cannotMeasure(
      `The client wrote to several paths, and the probe's own endpoint cannot know which of them have an effect. ${GIVE_URL}`,
    );
  }
  const attempts = traffic.attemptsAt(position);
  const hasExtraWrite = new Set(writes.map(identityOf)).size > client.usual.writes;
  const mayBeOldRow = hasExtraWrite && !writes.every((write) => intentsIn(write).includes(intent));
  const [first, ...later] = attempts.map(identityOf);
  if (mayBeOldRow && later.some((id) => id === first) && later.some((id) => id !== first)) {
    throw round.cannotMeasure(
      `The client retried with the same key, and also sent another key, which may be from an old row in its outbox. ${EMPTY_OUTBOX}`,
    );
  }
  const isOfOldRow = round.hasPassedOldRow && attempts.length < 2;
  const cause = isOfOldRow ? causes.oldRowAppliedAgain : causeOfDuplicate(attempts.map(keyOf));
  return { ...violation(round, "duplicate", effects, cause), mayBeOldRow };
}
