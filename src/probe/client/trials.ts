import assert from "node:assert";
import deferred from "p-defer";
import { endsWithin, pause, seconds } from "../limits.ts";
import type { Finding } from "../result.ts";
import { type Trial, worstOf } from "../trial.ts";
import { causes } from "./causes.ts";
import * as faults from "./faults.ts";
import { judge, violation } from "./judge.ts";
import { clean, runAgain, secondIntent } from "./no-fault.ts";
import { type Client, Round } from "./round.ts";
import { supervise } from "./supervise.ts";
import type { Fault, Write } from "./traffic.ts";

const LEAST_HOLD_MS = 500;

type Run = Trial<Client>["run"];

export const clientTrials: readonly Trial<Client>[] = [
  { name: "clean", title: "A clean run", mustPassFirst: true, run: clean },
  { name: "two-intents", title: "A second intent", mustPassFirst: true, run: secondIntent },
  { name: "lost-request", title: "The request is lost", run: each(faults.loseRequest) },
  { name: "lost-reply", title: "The reply is lost", run: each(faults.loseReply) },
  { name: "timeout", title: "The client times out", run: each(faults.holdReply) },
  { name: "cut-body", title: "The reply's body is cut", run: each(faults.cutBody) },
  { name: "504-after", title: "A 504 after the effect", run: each(faults.timeOutAfter) },
  { name: "504-before", title: "A 504 before a late delivery", run: eachWrite(lateDelivery) },
  {
    name: "in-progress",
    title: 'A 409 "in progress"',
    run: each(faults.busyThenRolledBack, faults.busyThenDone),
  },
  {
    name: "kill",
    title: "Killed before the reply",
    run: inNewProcess(each(faults.killAfter, faults.killBefore)),
  },
  { name: "run-again", title: "Run again after a success", run: inNewProcess(runAgain) },
  { name: "two-copies", title: "Two copies with one intent", run: inNewProcess(twoCopies) },
  {
    name: "db-kill",
    title: "Killed at each answer of the database",
    needs: "database",
    run: inNewProcess(atEachStep("kill")),
  },
  {
    name: "db-cut",
    title: "The database connection is cut at each answer",
    needs: "database",
    run: atEachStep("cut"),
  },
  // It is last, because it may leave a row in the client's outbox.
  { name: "outage", title: "Every request fails", run: eachWrite(outages) },
];

/** A client may log in first, and we cannot tell which write has the effect. So each gets the fault in turn. */
function eachWrite(run: (client: Client, position: number) => Promise<Finding>): Run {
  return (client) => {
    const positions = Array.from({ length: client.usual.writes }, (_, index) => index + 1);
    return worstOf(positions, (position) => run(client, position));
  };
}

/** One round for each of these faults at each write. */
function each(...given: faults.RoundFault[]): Run {
  return eachWrite((client, position) =>
    worstOf(given, async (fault) => {
      const round: Round = new Round(client, (at) =>
        at === position ? (write) => fault(write, round, position) : undefined,
      );
      return judge(round, [await supervise(round)], position);
    }),
  );
}

/** For a trial that stands for a new process. A function keeps its module's variables, and a process would not. */
function inNewProcess(run: Run): Run {
  return async (client) => {
    const finding = await run(client);
    const isReal = typeof client.program === "string";
    if (isReal || finding.outcome !== "no violation seen") return finding;
    return { outcome: "not run", reason: "a function keeps its memory; give a command" };
  };
}

function atEachStep(fault: "kill" | "cut"): Run {
  return (client) => {
    assert(client.database, "The trial needs a database.");
    return client.database.stopAtEach({
      clean: () => secondIntent(client),
      async round({ words, reached }) {
        const round = new Round(client);
        void reached.then((held) => {
          const what = fault === "kill" ? "killed the client" : "cut the database connection";
          round.tell(`The probe ${what} ${words}.`);
          if (fault === "kill") round.kill();
          held.cut();
        });
        return judge(round, [await supervise(round)], 1);
      },
    });
  };
}

async function lateDelivery(client: Client, position: number): Promise<Finding> {
  let held: Write | undefined;
  const hold: Fault = async (write) => {
    held = write;
    write.tell("It was held up, and the client got a 504.");
    return faults.gatewayTimeout;
  };
  const round = new Round(client, (at) => (at === position ? hold : undefined));
  const claim = await supervise(round);
  // The late delivery must not hide that the client claimed success too early.
  if (claim === "success" && !(await hasEffect(round))) {
    return violation(round, "lost", await client.counter.settle(0), causes.claimedTooSoon);
  }
  held?.tell("It was delivered after the last step.");
  await held?.deliver();
  return judge(round, [claim], position);
}

async function hasEffect(round: Round): Promise<boolean> {
  const { counter, limits } = round.client;
  await round.traffic.allAnswered();
  if (round.isEffectDue(true)) return (await counter.reach(1)) > 0;
  await pause(counter.quietMs, limits);
  return (await counter.soFar()) > 0;
}

async function twoCopies(client: Client): Promise<Finding> {
  const secondWrite = deferred();
  // The first write waits for the other copy's, which never comes if the copies take turns.
  const timeoutMs = Math.min(client.limits.timeoutMs / 4, LEAST_HOLD_MS + 2 * client.usual.ms);
  const round = new Round(client, (position) => async ({ passThrough }) => {
    if (position > 1) secondWrite.resolve();
    await endsWithin(secondWrite.promise, { ...client.limits, timeoutMs });
    return passThrough();
  });
  round.traffic.story.push("Two copies of the client were started at once, with one intent.");
  const copies = ["One copy", "The other copy"].map((who) => supervise(round, who));
  return judge(round, await Promise.all(copies), 1);
}

async function outages(client: Client, position: number): Promise<Finding> {
  let finding = await outage(client, position, faults.unavailable);
  const others = [faults.loseRequest, ...(client.usual.isJsonRpc ? [faults.errorInBody] : [])];
  for (const fault of others) {
    if (finding.outcome !== "no violation seen" || finding.note) break;
    finding = await outage(client, position, fault);
  }
  return finding;
}

/** Every write from `position` on fails, until the client ends or has tried for long enough. */
async function outage(client: Client, position: number, fault: Fault): Promise<Finding> {
  const firstFailure = deferred();
  let isDown = true;
  const round = new Round(client, (at) => {
    if (at === position) firstFailure.resolve();
    return isDown && at >= position ? fault : undefined;
  });
  const limits = round.timeToGiveUp;
  const first = round.runOnce();
  await Promise.race([first, firstFailure.promise]);
  const isInTime = await endsWithin(first, limits);
  isDown = false;
  if (!isInTime) {
    round.note = `The client was still trying after ${seconds(limits)}, so how it gives up was not seen.`;
    // Its back-off may have grown long by now, which is no fault.
    if (!(await endsWithin(first, limits))) round.stop(round.note);
  }
  return judge(round, [await supervise(round, "The client", first)], position, causes.endsNormally);
}
