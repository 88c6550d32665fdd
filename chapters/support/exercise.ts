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
  replay,
  type Sender,
  scheduleWith,
  story,
} from "lost-reply/simulator";

const faults = faultNames.filter((fault) => fault !== "receipt-expiry");

/** The parts that an exercise does not give are those of outbox-dedup. */
function protocolWith(parts: Partial<Protocol>): Protocol {
  return { name: "yours", sender: outboxSender, receiver: atomicReceiver, ...parts };
}

/** Claims that no schedule fails. If one does, it first draws the shortest. */
export async function check(
  statement: string,
  parts: Partial<Protocol>,
  options: ExploreOptions = { faults, workers: 1 },
): Promise<void> {
  const protocol = protocolWith(parts);
  const { violations, bounds } = await explore(protocol, options);
  const [shortest] = Object.entries(violations)
    .flatMap(([ending, found]) => (found ? { ending, ...found.schedule } : []))
    .sort((a, b) => a.steps.length - b.steps.length);
  if (shortest) {
    const { ending, ...schedule } = shortest;
    const { trace } = await replay(protocol, schedule, { store: "memory" });
    figure(diagram(trace, { ending }), { steps: story(trace) });
  }
  const tried = describeBounds(bounds).replace(/ from .*/, "");
  claim(`${statement} (${tried})`, { violations: Object.keys(violations) }, { violations: [] });
}

/** A search has one intent, so it would clear a key that is the same for every order. */
export async function checkKeys(sender: Sender): Promise<void> {
  async function keyOf(id: string, steps: { action: "falling-ids" }[]) {
    const protocol = protocolWith({ sender, intent: { ...defaultIntent, id, key: id } });
    const { rows } = await replay(protocol, scheduleWith(protocol, steps), { store: "memory" });
    return rows.warehouse.effects?.[0]?.key;
  }
  // The second order also draws other fresh ids.
  const keys = [await keyOf("first", []), await keyOf("second", [{ action: "falling-ids" }])];
  claim("Two orders get two keys", { keys: new Set(keys).size }, { keys: 2 });
}

/** A warehouse without receipts shows every request that is sent. */
export function checkTakesTurns(sender: Sender): Promise<void> {
  const parts = { sender, receiver: plainReceiver };
  return check("Only one worker sends", parts, { faults: [], workers: 2 });
}
