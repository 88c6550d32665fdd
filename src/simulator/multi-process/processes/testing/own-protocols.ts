// Protocols as a reader would write them, which give away what happens in their process.
import { appendFileSync } from "node:fs";
import { boundary, outboxSender, plainReceiver } from "lost-reply/simulator";

function protocolOf(name, pass) {
  return { name, sender: { ...outboxSender, pass }, receiver: plainReceiver };
}

// A pass may not use process.pid itself.
const pid = process.report.getReport().header.processId;

export const diarist = protocolOf("diarist", function* (job) {
  appendFileSync(process.env.DIARY, `${pid}\n`);
  try {
    return yield* outboxSender.pass(job);
  } finally {
    appendFileSync(process.env.DIARY, "finally\n");
  }
});

export const thrower = protocolOf("thrower", function* () {
  yield* boundary(0);
  throw new Error("The pass went wrong.");
});

export const quitter = protocolOf("quitter", function* () {
  yield* boundary(0);
  process.exit(7);
});
