import { deferred } from "../../common/deferred.ts";
import { endsWithin } from "../limits.ts";
import { type Finding, isViolation } from "../result.ts";
import { numbered } from "../story.ts";
import { type Trial, worstOf } from "../trial.ts";
import { unusable } from "../unusable.ts";
import { causes, EMPTY_OUTBOX } from "./causes.ts";
import { clean } from "./clean.ts";
import { jsonAnswer } from "./gateway.ts";
import { type Client, Round } from "./round.ts";
import type { Fault, Write } from "./traffic.ts";

const LEAST_HOLD_MS = 500;

const gatewayTimeout = jsonAnswer(504, { error: { message: "The gateway timed out." } });
const inProgress = jsonAnswer(409, { error: { message: "This request is still in progress." } });

const trials: readonly Trial<Client>[] = [
  { name: "clean", title: "A clean run", run: clean },
  { name: "two-intents", title: "A second intent", isPremise: true, run: secondIntent },
  faultTrial("lost-request", "The request is lost", [
    async ({ tell }) => void tell("The request was lost."),
  ]),
  faultTrial("lost-reply", "The reply is lost", [
    async ({ deliver, tell }) => {
      await deliver();
      return void tell("The reply was lost.");
    },
  ]),
  faultTrial("504-after", "A 504 after the effect", [
    async ({ deliver, tell }) => {
      await deliver();
      tell("The client got a 504 instead.");
      return gatewayTimeout;
    },
  ]),
  { name: "504-before", title: "A 504 before a late delivery", run: eachWrite(lateDelivery) },
  faultTrial("in-progress", 'A 409 "in progress"', [
    async ({ tell }) => {
      tell('The client got a 409 "in progress", and that work was then rolled back.');
      return inProgress;
    },
    async ({ deliver, tell }) => {
      tell('The client got a 409 "in progress", and that work went on.');
      await deliver();
      return inProgress;
    },
  ]),
  faultTrial("kill", "Killed before the reply", [
    async ({ deliver }, round) => {
      await deliver();
      return void round.kill();
    },
    async ({ tell }, round) => {
      tell("The request was lost.");
      return void round.kill();
    },
  ]),
  { name: "two-copies", title: "Two copies with one intent", run: twoCopies },
];

export const clientTrials: readonly Trial<Client>[] = trials.map((trial) => ({
  ...trial,
  run: (client) => confirmed(() => trial.run(client)),
}));

/** An old row with a random key looks like a changed key. But it is delivered only once. */
async function confirmed(run: () => Promise<Finding>): Promise<Finding> {
  const first = await run();
  if (first.cause !== causes.changedKey.cause) return first;
  const second = await run();
  if (isViolation(second.outcome)) return second;
  throw unusable(
    `A second key came, but not when the trial was repeated. Either a row was left from an earlier run, or the key changes only sometimes. ${EMPTY_OUTBOX}\n${numbered(first.story)}`,
  );
}

async function secondIntent(client: Client): Promise<Finding> {
  const round = new Round(client);
  round.traffic.story.push("The clean run's intent has been applied. This is another.");
  const claim = await round.supervise();
  if (claim !== "success") throw round.cannotMeasure("With no fault, the client must succeed.");
  return round.judge([claim], 1, causes.sharedKey);
}

/** A client may log in first, and we cannot tell which write has the effect. So each gets a turn. */
function eachWrite(
  run: (client: Client, position: number) => Promise<Finding>,
): Trial<Client>["run"] {
  return (client) => {
    const positions = Array.from({ length: client.usual.writes }, (_, index) => index + 1);
    return worstOf(positions, (position) => run(client, position));
  };
}

type RoundFault = (write: Write, round: Round) => ReturnType<Fault>;

function faultTrial(name: string, title: string, faults: RoundFault[]): Trial<Client> {
  const run = eachWrite((client, position) =>
    worstOf(faults, async (fault) => {
      const round: Round = new Round(client, (at) =>
        at === position ? (write) => fault(write, round) : undefined,
      );
      return round.judge([await round.supervise()], position);
    }),
  );
  return { name, title, run };
}

async function lateDelivery(client: Client, position: number): Promise<Finding> {
  let held: Write | undefined;
  const hold: Fault = async (write) => {
    held = write;
    write.tell("It was held up, and the client got a 504.");
    return gatewayTimeout;
  };
  const round = new Round(client, (at) => (at === position ? hold : undefined));
  const claim = await round.supervise();
  // The late delivery must not hide that the client claimed success too early.
  if (claim === "success" && (await client.counter.reach(1)) === 0) {
    return round.finding("lost", await client.counter.settle(0), causes.claimedTooSoon);
  }
  held?.tell("It was delivered after the last step.");
  await held?.deliver();
  return round.judge([claim], position);
}

async function twoCopies(client: Client): Promise<Finding> {
  const secondWrite = deferred();
  // The first write waits for the other copy's, which never comes if the copies take turns.
  const timeoutMs = Math.min(client.limits.timeoutMs / 4, LEAST_HOLD_MS + 2 * client.usual.ms);
  const round = new Round(client, (position) => async ({ deliver }) => {
    if (position > 1) secondWrite.resolve();
    await endsWithin(secondWrite.promise, { ...client.limits, timeoutMs });
    return deliver();
  });
  round.traffic.story.push("Two copies of the client were started at once, with one intent.");
  const copies = ["One copy", "The other copy"].map((who) => round.supervise(who));
  return round.judge(await Promise.all(copies), 1);
}
