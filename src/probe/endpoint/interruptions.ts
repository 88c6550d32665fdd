// Cutting a request short. From outside, a handler's steps cannot be seen, so we try many moments.
import { type Answer, isSuccess } from "../answer.ts";
import { endsWithin, pause } from "../limits.ts";
import type { Explanation, Finding } from "../result.ts";
import { worstOf } from "../trial.ts";
import { causes } from "./causes.ts";
import { type Endpoint, Round } from "./round.ts";

interface Moment {
  readonly words: string;
  /** Resolves at the moment, or once it is clear that the moment will not come. */
  wait(endpoint: Endpoint, answer: Promise<Answer | undefined>): Promise<unknown>;
}

const moments: Moment[] = [
  { words: "at once", wait: async () => {} },
  ...[10, 30, 50, 70, 90].map(
    (percent): Moment => ({
      words: `after ${percent}% of a request's usual time`,
      wait: ({ counter, limits }, answer) =>
        endsWithin(answer, { ...limits, timeoutMs: (counter.usualRequestMs * percent) / 100 }),
    }),
  ),
  { words: "as soon as the count moved", wait: countMoved },
  { words: "as soon as the answer came", wait: (_endpoint, answer) => answer },
];

/**
 * Resolves when the count moves. With a 202 that is after the answer, and the only moment inside
 * the work.
 */
async function countMoved(
  { counter, limits }: Endpoint,
  answer: Promise<Answer | undefined>,
): Promise<void> {
  let deadline = performance.now() + limits.timeoutMs;
  const stopUnlessSuccess = (given?: Answer): void => {
    if (!isSuccess(given)) deadline = 0;
  };
  answer.then(stopUnlessSuccess, () => stopUnlessSuccess());
  while (performance.now() < deadline && (await counter.soFar()) === 0) await pause(1, limits);
}

/** Long enough for the endpoint to notice a hang-up, and too short for it to finish its work. */
const BEFORE_RETRY_MS = 2;

export function hangUps(endpoint: Endpoint): Promise<Finding> {
  return worstOf(moments, async ({ words, wait }) => {
    const round = new Round(endpoint);
    const { sent, answer, hangUp } = round.send();
    await sent;
    await wait(endpoint, answer);
    hangUp();
    await answer;
    round.story.push(`Sent the request with a new key, and hung up ${words}.`);
    await pause(BEFORE_RETRY_MS, endpoint.limits);
    const known = { duplicate: causes.freedOnHangUp, lost: causes.receiptFirst };
    return round.judge([await round.step("Sent it again with the same key")], 1, known);
  });
}

export function timedKills(endpoint: Endpoint): Promise<Finding> {
  return worstOf(moments, async ({ words, wait }) => {
    const round = new Round(endpoint);
    const { sent, answer } = round.send();
    await sent;
    await wait(endpoint, answer);
    await endpoint.server?.restart();
    return afterKill(round, words, await answer);
  });
}

export async function restart(endpoint: Endpoint): Promise<Finding> {
  const round = new Round(endpoint);
  await round.begin();
  await endpoint.server?.restart();
  round.story.push("Killed the server, and started it again.");
  return judgeRetry(round, true, causes.receiptsInMemory);
}

/** `words` say when the server was killed, and `answer` is what the request had got by then. */
export function afterKill(round: Round, words: string, answer?: Answer): Promise<Finding> {
  const wasAccepted = isSuccess(answer);
  round.story.push(
    `Sent the request with a new key, and killed the server ${words}.`,
    `Started the server again. The request ${wasAccepted ? "had been" : "was not"} answered with a success.`,
  );
  return judgeRetry(round, wasAccepted, causes.effectFirst);
}

async function judgeRetry(
  round: Round,
  wasAccepted: boolean,
  duplicate: Explanation,
): Promise<Finding> {
  const { counter } = round.endpoint;
  // A caller does not retry after a success, so the effect must come without a retry.
  if (wasAccepted && (await counter.reach(1)) === 0) {
    return round.finding(await counter.settle(0), 1, "lost", { lost: causes.workInMemory });
  }
  const answer = await round.step("Sent it again with the same key");
  return round.judge([answer], 1, { duplicate, lost: causes.receiptFirst });
}
