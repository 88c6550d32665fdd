import { type Answer, describeAnswer, meaningOf } from "../answer.ts";
import type { Finding } from "../result.ts";
import { type Trial, worstOf } from "../trial.ts";
import { causes } from "./causes.ts";
import {
  atEachStep,
  cutThere,
  killBeforeNext,
  killThere,
  overtakeThere,
} from "./database-faults.ts";
import { hangUps, restart, timedKills } from "./interruptions.ts";
import { clean, type Endpoint, Round } from "./round.ts";

/** How many requests go at once, in each round. */
const BURSTS = [2, 8, 8];

/** A server may crash when its connection is cut. */
const endsServer = (trial: string): boolean => ["db-kill", "db-cut", "kill"].includes(trial);

/** The trials that find a lost effect come early, because the wait for that effect is long. */
export const endpointTrials: readonly Trial<Endpoint>[] = [
  { name: "clean", title: "A clean request", run: clean },
  { name: "new-key", title: "A new key, the same body", mustPassFirst: true, run: newKey },
  { name: "repeat", title: "The same request again", explains: () => true, run: repeat },
  { name: "other-tenant", title: "Same key, another tenant", needs: "otherHeader", run: tenant },
  {
    name: "restart",
    title: "A restart, then a retry",
    needs: "server",
    explains: endsServer,
    run: restart,
  },
  {
    name: "db-kill",
    title: "A kill at each answer of the database",
    needs: "database",
    explains: endsServer,
    run: atEachStep(killThere),
  },
  {
    name: "db-cut",
    title: "The database connection is cut at each answer",
    needs: "database",
    run: atEachStep(cutThere),
  },
  {
    name: "db-overtake",
    title: "A copy overtakes at each answer of the database",
    needs: "database",
    run: atEachStep(overtakeThere),
  },
  { name: "burst", title: "Several at once", run: bursts },
  { name: "hang-up", title: "A hang-up, then a retry", run: hangUps },
  { name: "other-data", title: "Same key, other data", needs: "otherData", run: otherData },
  { name: "kill", title: "A SIGKILL, then a retry", needs: "server", run: kills },
];

async function newKey(endpoint: Endpoint): Promise<Finding> {
  const round = new Round(endpoint);
  round.story.push("The clean request has been applied.");
  return round.judge([await round.begin()], 1, { lost: causes.keyedOnBody });
}

/** A queue may know a key only while its job waits, or only once the job is done. */
function repeat(endpoint: Endpoint): Promise<Finding> {
  return worstOf([false, true], async (waitsForEffect) => {
    const round = new Round(endpoint);
    const first = await round.begin();
    if (waitsForEffect) {
      // Otherwise the repeat could make the effect, and hide that the first request lost it.
      if ((await endpoint.counter.reach(1)) === 0) return round.judge([first], 1, {});
      round.story.push("Waited for the effect.");
    }
    const known = waitsForEffect ? { duplicate: causes.forgottenWhenDone } : {};
    return round.judge([await round.step("Sent it again with the same key")], 1, known);
  });
}

function bursts(endpoint: Endpoint): Promise<Finding> {
  return worstOf(BURSTS, async (size) => {
    const round = new Round(endpoint);
    const answers = await Promise.all(Array.from({ length: size }, () => round.sendUntilFinal()));
    round.story.push(
      `Sent the request ${size} times at once with one new key, retrying where needed.`,
      `Their last answers: ${[...new Set(answers.map(describeAnswer))].sort().join(", ")}.`,
    );
    return round.judge(answers, 1, { duplicate: causes.checkThenInsert });
  });
}

async function otherData(endpoint: Endpoint): Promise<Finding> {
  // First check that the data is valid. Data that is always refused would pass this trial.
  await clean(endpoint, "otherData");
  const round = new Round(endpoint);
  const first = await round.begin();
  // Once the effect is in, a 409 no longer means "in progress".
  await endpoint.counter.reach(1);
  const isFinal = (answer?: Answer): boolean => meaningOf(answer) !== "unknown";
  const answer = await round.step("Sent --other-data with the same key", "otherData", isFinal);
  if (!isFinal(answer)) return round.judge([answer], 1, {});
  if (meaningOf(answer) !== "success") return round.judge([], 1, {});
  const effects = await endpoint.counter.settle(1);
  if (effects > 1 || (await isSurelySuccess(round, answer, first))) {
    return round.finding(effects, 1, "mismatch");
  }
  throw round.cannotMeasure(
    "--other-data got a 200 with a new body, and had no effect. The probe cannot tell whether that body is a refusal. If it is not, this is a mismatch. If it is, leave out --other-data.",
    answer,
  );
}

/** Some APIs refuse inside a 200. A body that the valid request also gets is no such refusal. */
async function isSurelySuccess(round: Round, answer?: Answer, first?: Answer): Promise<boolean> {
  if (answer?.status !== 200 || first?.body.equals(answer.body)) return true;
  const replay = await round.step("Sent the first request again, to compare the answers");
  await round.endpoint.counter.settle(0);
  return replay?.body.equals(answer.body) ?? false;
}

async function tenant(endpoint: Endpoint): Promise<Finding> {
  // This shows that the credentials work, and that the count covers this tenant too.
  await clean(endpoint, "otherHeader");
  const round = new Round(endpoint);
  await round.begin();
  const answer = await round.step("Sent it with --other-header and the same key", "otherHeader");
  return round.judge([answer], 2, { lost: causes.sharedKeys, stuck: causes.sharedKeys });
}

/** The kills in the endpoint's own work, between the database's answers. */
async function kills(endpoint: Endpoint): Promise<Finding> {
  const atSteps = endpoint.database && (await atEachStep(killBeforeNext)(endpoint));
  if (!atSteps || atSteps.outcome === "not run") return timedKills(endpoint);
  return worstOf([async () => atSteps, timedKills], (run) => run(endpoint));
}
