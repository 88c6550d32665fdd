import { claim, figure } from "lost-reply/notebook";
import {
  atomicReceiver,
  defaultIntent,
  describeBounds,
  diagram,
  type ExploreOptions,
  explore,
  faultNames,
  outboxSender,
  type Protocol,
  plainReceiver,
  queueSender,
  type Receiver,
  replay,
  type Sender,
  scheduleWith,
  story,
} from "lost-reply/simulator";

const faults = faultNames.filter((fault) => fault !== "receipt-expiry");

const MEANINGS: Record<string, string> = {
  duplicate: "The warehouse has reserved twice for one order.",
  lost: "The sender’s row says done, but nothing is reserved.",
  unresolved: "The sender has stopped, and its row does not say done.",
  stuck: "From here the run can never finish, however long it waits.",
};

/** The parts that an exercise does not give are those of outbox-dedup. */
function protocolWith(parts: Partial<Protocol>): Protocol {
  return { name: "yours", sender: outboxSender, receiver: atomicReceiver, ...parts };
}

/** Claims that no schedule fails. If one does, it first draws the shortest. */
export async function check(
  statement: string,
  parts: Partial<Protocol>,
  options: ExploreOptions = { faults, workers: 1 },
  note = "",
): Promise<void> {
  const protocol = protocolWith(parts);
  const { violations, bounds } = await explore(protocol, options);
  const [shortest] = Object.entries(violations)
    .flatMap(([ending, found]) => (found ? { ending, ...found.schedule } : []))
    .sort((a, b) => a.steps.length - b.steps.length);
  if (shortest) {
    const { ending, ...schedule } = shortest;
    const { trace } = await replay(protocol, schedule, { store: "memory" });
    figure(diagram(trace, { ending }), {
      steps: story(trace),
      caption: `${MEANINGS[ending] ?? ending} ${note}`.trim(),
    });
  }
  const tried = describeBounds(bounds).replace(/ from .*/, "");
  claim(`${statement} (${tried})`, { violations: Object.keys(violations) }, { violations: [] });
}

/** A search has one intent and one process, so it would clear a key that is a constant. */
export async function checkKeys(sender: Sender): Promise<void> {
  async function keyOf(id: string, steps: { action: "falling-ids" }[]) {
    const protocol = protocolWith({ sender, intent: { ...defaultIntent, id, key: id } });
    const { rows } = await replay(protocol, scheduleWith(protocol, steps), { store: "memory" });
    const key = rows.warehouse.effects?.[0]?.key ?? null;
    const saved = Object.values(rows.orchestrator).flat().flatMap(Object.values);
    return { key, isSaved: key !== null && saved.includes(key) };
  }
  const first = await keyOf("first", []);
  // The second order also draws other fresh ids.
  const second = await keyOf("second", [{ action: "falling-ids" }]);
  claim(
    "Each order has a key of its own, which is saved in the sender’s database",
    { areDifferent: first.key !== second.key, areSaved: first.isSaved && second.isSaved },
    { areDifferent: true, areSaved: true },
  );
}

/** A receiver that turns every later request away would pass with one order. */
export function checkTwoOrders(receiver: Receiver): Promise<void> {
  const intents = ["a", "b"].map((id) => ({ ...defaultIntent, id, key: id }));
  const parts = { sender: queueSender, receiver, intents };
  return check("Two orders reserve two parts", parts, { faults: [], workers: 1 });
}

export function checkTakesTurns(sender: Sender): Promise<void> {
  return check(
    "Only one worker sends, even if it is 20 seconds slow",
    { sender: { ...sender, longestPauseSeconds: 20 }, receiver: plainReceiver },
    { faults: ["pause"], budget: 1, workers: 2 },
    "Receipts are off in this check, so that N counts the requests.",
  );
}
