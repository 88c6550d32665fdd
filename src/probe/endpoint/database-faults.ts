// Stops a request at each answer of its database, and does a fault there.
import assert from "node:assert";
import deferred from "p-defer";
import { type Answer, describeAnswer, isSuccess } from "../answer.ts";
import type { HeldAnswer } from "../database/steps.ts";
import type { Exchange } from "../http.ts";
import { endsWithin, type Limits, pause, poll } from "../limits.ts";
import type { Finding } from "../result.ts";
import type { Trial } from "../trial.ts";
import { causes } from "./causes.ts";
import { afterKill } from "./interruptions.ts";
import { clean, type Endpoint, Round } from "./round.ts";

/** A statement that has no answer after this long is taken to wait for a lock. */
const LOCK_WAIT_MS = 300;
const LEAST_IDLE_MS = 1000;

interface Stopped {
  readonly round: Round;
  readonly request: Exchange;
  readonly held: HeldAnswer;
  /** The place of the stop. */
  readonly words: string;
}

export function atEachStep(fault: (at: Stopped) => Promise<Finding>): Trial<Endpoint>["run"] {
  return (endpoint) => {
    const { database, counter, limits } = endpoint;
    assert(database, "The trial needs a database.");
    return database.stopAtEach({
      clean: () => clean(endpoint),
      idle: () => pause(Math.max(LEAST_IDLE_MS, counter.quietMs), limits),
      async round({ words, reached, cancel }) {
        const round = new Round(endpoint);
        const request = round.send();
        let held: HeldAnswer | undefined;
        const stopped = reached.then((answer) => {
          held = answer;
        });
        // After a 202, the steps come later than the answer, and some come later than the effect.
        await Promise.race([stopped, request.answer]);
        if (!held && isSuccess(await request.answer)) {
          await poll(async () => held !== undefined || (await counter.soFar()) > 0, limits);
          await endsWithin(stopped, { ...limits, timeoutMs: counter.quietMs });
        }
        cancel();
        if (held) return fault({ round, request, held, words });
        round.story.push("Sent the request with a new key, and did no fault.");
        return round.judge([await retryIfFailed(round, await request.answer)], 1, {});
      },
    });
  };
}

/** This finds an effect outside the database, such as a mail that is sent just before the COMMIT. */
export async function killBeforeNext({ round, request, held, words }: Stopped): Promise<Finding> {
  const { database, server } = round.endpoint;
  assert(database, "The trial needs a database.");
  const asked = deferred();
  // A question may also be a poll's, which says nothing of how far the request has come.
  database.relay.dropQuestion = database.hasBackground ? () => {} : asked.resolve;
  held.release();
  await endsWithin(Promise.race([asked.promise, request.answer]), fewRequests(round.endpoint));
  await server?.kill();
  held.cut();
  database.relay.dropQuestion = undefined;
  await server?.restart();
  return afterKill(round, `${words}, as late as it could`, await request.answer);
}

export async function killThere({ round, request, held, words }: Stopped): Promise<Finding> {
  const { server } = round.endpoint;
  await server?.kill();
  held.cut();
  await server?.restart();
  return afterKill(round, words, await request.answer);
}

export async function cutThere({ round, request, held, words }: Stopped): Promise<Finding> {
  const { server } = round.endpoint;
  assert(server, "The trial needs a server.");
  // Many drivers end the process when a connection breaks. That is only another kill.
  return server.restartingAfterCrash(async () => {
    held.cut();
    if (!(await endsWithin(request.answer, fewRequests(round.endpoint)))) request.hangUp();
    const answer = await request.answer;
    round.story.push(
      `Sent the request with a new key, and cut the database connection ${words}.`,
      `The database had done that step. The request got ${describeAnswer(answer)}.`,
    );
    const known = { duplicate: causes.errorTakenForRollback, lost: causes.errorTakenForSuccess };
    return round.judge([await retryIfFailed(round, answer)], 1, known);
  });
}

export async function overtakeThere({ round, request, held, words }: Stopped): Promise<Finding> {
  const { endpoint } = round;
  const start = performance.now();
  const copy = round.send().answer;
  let isAnswered = false;
  void Promise.allSettled([copy]).then(() => {
    isAnswered = true;
  });
  const waitsForLock = (): boolean =>
    [...(endpoint.database?.relay.waitingSince.values() ?? [])].some(
      (since) => since > start && performance.now() - since > LOCK_WAIT_MS,
    );
  await poll(async () => isAnswered || waitsForLock(), fewRequests(endpoint), 20);
  const outcome = isAnswered ? `got ${describeAnswer(await copy)}` : "had to wait";
  held.release();
  round.story.push(
    `Sent the request with a new key, and paused it ${words}.`,
    `Sent a copy with the same key, which ${outcome}.`,
    `Let the first request go on: ${describeAnswer(await request.answer)}.`,
  );
  const answers = [
    await retryIfFailed(round, await request.answer),
    await retryIfFailed(round, await copy),
  ];
  return round.judge(answers, 1, { duplicate: causes.checkThenInsert });
}

async function retryIfFailed(round: Round, answer?: Answer): Promise<Answer | undefined> {
  return isSuccess(answer) ? answer : round.step("Sent it again with the same key");
}

/** Time enough for a request that nothing blocks. */
function fewRequests({ counter, limits }: Endpoint): Limits {
  return { ...limits, timeoutMs: 1000 + 2 * counter.quietMs };
}
