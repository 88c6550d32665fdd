// The trials of a client in which no request goes wrong.

import { messageIn } from "../answer.ts";
import type { Finding } from "../result.ts";
import { causes, GIVE_URL, OLD_ROWS } from "./causes.ts";
import { judge } from "./judge.ts";
import { type Client, Round } from "./round.ts";
import { REPLY_EXAMPLE } from "./stand-in.ts";
import { supervise } from "./supervise.ts";
import { isKeyedByPath } from "./writes.ts";

const MAX_WRITES = 10;

/** One run with no fault. It shows that the client can be measured, and what is usual for it. */
export async function clean(client: Client): Promise<Finding> {
  const round = new Round(client);
  const { traffic } = round;
  const start = performance.now();
  const claim = await round.runOnce();
  const ms = performance.now() - start;
  await traffic.allAnswered();
  const writes = traffic.writes.length;
  const isJsonRpc = traffic.writes.some(({ body }) => messageIn(body).jsonrpc);
  client.usual = { writes, successes: traffic.successes, ms, isJsonRpc };
  if (claim !== "success") {
    throw round.cannotMeasure(
      `With no fault, the client must succeed. ${hintAfterFailure(round)}`.trim(),
    );
  }
  if (writes === 0 || writes > MAX_WRITES) {
    throw round.cannotMeasure(
      `The client must send 1 to ${MAX_WRITES} writes to LOST_REPLY_URL, and sent ${writes}.`,
    );
  }
  const finding = await judge(round, [claim], 1);
  if (finding.effects === 0) {
    throw round.cannotMeasure("One run must move the count by 1, and did not. Check --count.");
  }
  if (finding.outcome !== "duplicate") return finding;
  if (round.allHoldIntent(traffic.writes)) return { ...finding, ...causes.sentTwice };
  throw round.cannotMeasure(`One run had ${finding.effects} effects. ${OLD_ROWS}`);
}

export async function secondIntent(client: Client): Promise<Finding> {
  const round = new Round(client);
  round.traffic.story.push("The clean run's intent has been applied. This is another.");
  const claim = await supervise(round);
  if (claim !== "success") throw round.cannotMeasure("With no fault, the client must succeed.");
  const finding = await judge(round, [claim], 1, causes.sharedKey);
  if (finding.outcome === "lost" && client.ownReply && round.traffic.writes.some(isKeyedByPath)) {
    throw round.cannotMeasure(
      `Two intents went to one path with PUT or DELETE, which the probe's own endpoint counts once. ${GIVE_URL}`,
    );
  }
  return finding;
}

/** This equals a kill just before the client's exit, after which nobody knows of its success. */
export async function runAgain(client: Client): Promise<Finding> {
  const round = new Round(client);
  const first = await supervise(round);
  if (first !== "success") return judge(round, [first], 1);
  round.tell("The client was run again with the same intent.");
  return judge(round, [await supervise(round)], 1);
}

function hintAfterFailure({ client, traffic, hasRefusedOldRow }: Round): string {
  if (hasRefusedOldRow) return "It may be waiting for an earlier intent. Empty its outbox.";
  if (!client.ownReply) return "";
  if (traffic.writes.length === 0) return `If it speaks MCP, it needs a real server. ${GIVE_URL}`;
  return `The probe's own endpoint answers 200 {} by default. If the client needs another answer, give it as in ${REPLY_EXAMPLE}, or give your endpoint with --url and --count.`;
}
