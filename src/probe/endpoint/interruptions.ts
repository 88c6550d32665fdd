// Cutting a request short. From outside, a handler's steps cannot be seen, so we try many moments.
import { meaningOf } from "../http.ts";
import { endsWithin, pause } from "../limits.ts";
import type { Finding } from "../result.ts";
import { worstOf } from "../trial.ts";
import { causes } from "./causes.ts";
import { type Endpoint, Round } from "./round.ts";

interface Moment {
  readonly words: string;
  /** Resolves at the moment, or at the answer if that comes first. */
  wait(endpoint: Endpoint, answer: Promise<unknown>): Promise<unknown>;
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
  {
    words: "as soon as the count moved",
    async wait({ counter, limits }, answer) {
      const hasEnded = (): Promise<boolean> => endsWithin(answer, { ...limits, timeoutMs: 1 });
      while (!(await hasEnded()) && (await counter.soFar()) === 0);
    },
  },
  { words: "as soon as the answer came", wait: (_endpoint, answer) => answer },
];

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

export function kills(endpoint: Endpoint): Promise<Finding> {
  return worstOf(moments, async ({ words, wait }) => {
    const round = new Round(endpoint);
    const { sent, answer } = round.send();
    await sent;
    await wait(endpoint, answer);
    await endpoint.server?.restart();
    const heard = meaningOf(await answer) === "success" ? "had been" : "was not";
    round.story.push(
      `Sent the request with a new key, and killed the server ${words}.`,
      `Started the server again. The request ${heard} answered with a success.`,
    );
    const known = { duplicate: causes.effectFirst, lost: causes.receiptFirst };
    return round.judge([await round.step("Sent it again with the same key")], 1, known);
  });
}

export async function restart(endpoint: Endpoint): Promise<Finding> {
  const round = new Round(endpoint);
  await round.begin();
  await endpoint.server?.restart();
  round.story.push("Killed the server, and started it again.");
  // A caller who has heard of success does not retry, so no retry may be needed for the effect.
  if ((await endpoint.counter.reach(1)) === 0) {
    return round.finding(await endpoint.counter.settle(0), 1, "lost", {
      lost: causes.workInMemory,
    });
  }
  const answer = await round.step("Sent it again with the same key");
  return round.judge([answer], 1, { duplicate: causes.receiptsInMemory });
}
