import { deferred } from "../../common/deferred.ts";
import { cannotMeasure } from "../cannot-measure.ts";
import { endsWithin } from "../limits.ts";
import { type Finding, isViolation } from "../result.ts";
import { numbered } from "../story.ts";
import { type Trial, worstOf } from "../trial.ts";
import { causes, EMPTY_OUTBOX } from "./causes.ts";
import { jsonAnswer } from "./gateway.ts";
import { type ClientFinding, judge, violation } from "./judge.ts";
import { clean, secondIntent } from "./no-fault.ts";
import { type Client, Round } from "./round.ts";
import { supervise } from "./supervise.ts";
import type { Fault, Write } from "./traffic.ts";

const LEAST_HOLD_MS = 500;
const CONFIRMATIONS = 2;

const gatewayTimeout = jsonAnswer(504, { error: { message: "The gateway timed out." } });
const inProgress = jsonAnswer(409, { error: { message: "This request is still in progress." } });

const trials: readonly Trial<Client>[] = [
  { name: "clean", title: "A clean run", run: clean },
  { name: "two-intents", title: "A second intent", mustPassFirst: true, run: secondIntent },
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
  run: (client) => confirmed(client, trial.run),
}));

/**
 * An old outbox row with a random key looks like a retry whose key changed. But a changed key comes
 * with every fault and never without one, while old rows come at any time, and run out.
 */
async function confirmed(
  client: Client,
  run: (client: Client) => Promise<ClientFinding>,
): Promise<Finding> {
  const { mayBeOldRow, ...finding } = await run(client);
  if (!mayBeOldRow) return finding;
  for (let repeat = 0; repeat < CONFIRMATIONS; repeat++) {
    const withoutFault = await secondIntent(client);
    if (isViolation(withoutFault.outcome) || !isViolation((await run(client)).outcome)) {
      throw cannotMeasure(
        `There were ${finding.effects} effects, but more runs did not confirm that the fault caused them. Either the client also sent an old row from its outbox, or its key changes only sometimes. ${EMPTY_OUTBOX}\n${numbered(finding.story)}`,
      );
    }
  }
  return finding;
}

/** A client may log in first, and we cannot tell which write has the effect. So each gets the fault in turn. */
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
      return judge(round, [await supervise(round)], position);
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
  const claim = await supervise(round);
  // The late delivery must not hide that the client claimed success too early.
  if (claim === "success" && (await client.counter.reach(1)) === 0) {
    return violation(round, "lost", await client.counter.settle(0), causes.claimedTooSoon);
  }
  held?.tell("It was delivered after the last step.");
  await held?.deliver();
  return judge(round, [claim], position);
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
  const copies = ["One copy", "The other copy"].map((who) => supervise(round, who));
  return judge(round, await Promise.all(copies), 1);
}
