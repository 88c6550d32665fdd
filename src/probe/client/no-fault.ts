// The two trials of a client in which nothing goes wrong.

import type { Finding } from "../result.ts";
import { causes, EMPTY_OUTBOX, GIVE_URL } from "./causes.ts";
import { judge } from "./judge.ts";
import { type Client, Round } from "./round.ts";
import { REPLY_EXAMPLE } from "./stand-in.ts";
import { supervise } from "./supervise.ts";
import { isKeyedByPath } from "./writes.ts";

const MAX_WRITES = 10;

/** One run with no fault. It shows that the client can be measured, and what is usual for it. */
export async function clean(client: Client): Promise<Finding> {
  const round = new Round(client);
  const start = performance.now();
  const claim = await round.runOnce();
  const writes = round.traffic.writes.length;
  client.usual = { writes, ms: performance.now() - start };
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
  if (finding.effects === 1) return finding;
  throw round.cannotMeasure(
    `One run must move the count by exactly 1, and moved it by ${finding.effects}. If the client also sent rows from an earlier run, empty its outbox. If it makes other writes, give --url and --count to say what an effect is.`,
  );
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

function hintAfterFailure({ client, traffic, hasRefusedOldRow }: Round): string {
  if (hasRefusedOldRow) return `It may be waiting for an earlier intent. ${EMPTY_OUTBOX}`;
  if (!client.ownReply || traffic.writes.length === 0) return "";
  return `The probe's own endpoint answers 200 {} by default. If the client needs another answer, give it as in ${REPLY_EXAMPLE}, or give your endpoint with --url and --count.`;
}
