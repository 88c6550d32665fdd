// What can happen to one write of a client. Each function gives the reply that the client gets.
import { isEventStream, messageIn } from "../answer.ts";
import { endsWithin, poll, seconds } from "../limits.ts";
import { errorAnswer, jsonAnswer, type Reply } from "./gateway.ts";
import type { Round } from "./round.ts";
import type { Fault, Write } from "./traffic.ts";

export type RoundFault = (write: Write, round: Round, position: number) => Promise<Reply>;

export const gatewayTimeout = errorAnswer(504, "The gateway timed out.");
const inProgress = errorAnswer(409, "This request is still in progress.");
const down = errorAnswer(503, "The service is down.");

/** The client gets `reply`, and the endpoint hears nothing. `words` go into the story. */
function withoutEffect(words: string, reply?: Reply): Fault {
  return async ({ tell }) => {
    tell(words);
    return reply;
  };
}

/** The same, after the endpoint has answered. */
function afterEffect(words: string, reply?: Reply): Fault {
  return (write) => write.deliver().then(() => withoutEffect(words, reply)(write));
}

export const loseRequest = withoutEffect("The request was lost.");
export const loseReply = afterEffect("The reply was lost.");
export const unavailable = withoutEffect("The client got a 503, with no effect.", down);
export const timeOutAfter = afterEffect("The client got a 504 instead.", gatewayTimeout);
export const busyThenDone = afterEffect('The client got a 409 "in progress" instead.', inProgress);
export const busyThenRolledBack = withoutEffect(
  'The client got a 409 "in progress", and that work was then rolled back.',
  inProgress,
);

/** JSON-RPC and MCP report a failure with status 200, and MCP's clients do not throw on it. */
export const errorInBody: Fault = async ({ request, tell }) => {
  tell("The client got a 200 with an error in its body, and there was no effect.");
  const { id, method } = messageIn(request.body);
  const message = "The service is down.";
  const result = {
    resultType: "complete",
    isError: true,
    content: [{ type: "text", text: message }],
  };
  const failure = method === "tools/call" ? { result } : { error: { code: -32603, message } };
  return jsonAnswer(200, { jsonrpc: "2.0", id, ...failure });
};

export const holdReply: RoundFault = async ({ deliver, tell, caller }, round, position) => {
  const answer = await deliver();
  const limits = round.timeToGiveUp;
  round.heldMs = limits.timeoutMs;
  let hasHungUp = false;
  void caller.gone.then(() => {
    hasHungUp = true;
  });
  // Some clients leave the connection open, and just try again.
  const attempts = (): number => round.traffic.attemptsAt(position).length;
  if (await poll(async () => hasHungUp || attempts() > 1, limits, 20)) {
    tell("The reply was held until the client gave up.");
  } else {
    tell(`The reply was held for ${seconds(limits)}, and the client waited for it.`);
    round.note = `The client waited ${seconds(limits)} for a reply, so what it does after a timeout was not seen. To test that, give it a shorter timeout.`;
  }
  return answer;
};

export const cutBody: RoundFault = async ({ deliver, tell }, round, position) => {
  const answer = await deliver();
  if (!answer) return undefined;
  tell("The client got the headers, and the body was cut.");
  if (isEventStream(answer)) void stopIfSilent(round, position).catch(() => {});
  return { ...answer, isCutShort: true };
};

/** An MCP client may wait for a broken stream's result until its own timeout, which is no fault. */
async function stopIfSilent(round: Round, position: number): Promise<void> {
  const limits = round.timeToGiveUp;
  if (await endsWithin(round.running, limits)) return;
  if (round.traffic.attemptsAt(position).length > 1) return;
  round.stop(
    `The client was still waiting ${seconds(limits)} after its event stream broke, so what it does next was not seen. To test that, give it a shorter timeout.`,
  );
}

export const killAfter: RoundFault = async ({ deliver }, round) => {
  await deliver();
  return void round.kill();
};

export const killBefore: RoundFault = async ({ tell }, round) => {
  tell("The request was lost.");
  return void round.kill();
};
