// What the first screen runs, in the page and for its printed form.
import { isFault, type Schedule, scheduleOf, scheduleWith } from "lost-reply/simulator";

export function protocolFor(hasReceipts: boolean): string {
  return hasReceipts ? "outbox-dedup" : "outbox-no-dedup";
}

/** The steps taken at the start, and after each press: send, lose the reply, retry. */
export function stagesOf(protocol: string): Schedule[] {
  const { steps } = scheduleWith(protocol, [{ action: "lost-reply", request: 1 }]);
  const loss = steps.findIndex(isFault);
  return [0, loss, loss + 1, steps.length].map((length) => scheduleOf(steps.slice(0, length)));
}
