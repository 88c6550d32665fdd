// Faulty designs as an engineer might write them. Each is its violation, the bounds within which
// that shows, and a function whose flag repairs it.
import { applyOnce, outboxSender } from "../../portable.ts";
import { inOneTransaction } from "./parts.ts";
import { races } from "./races.ts";
import { receivers } from "./receivers.ts";
import { recovery } from "./recovery.ts";
import { senders } from "./senders.ts";
import { time } from "./time.ts";

const DESIGNS = { ...races, ...receivers, ...recovery, ...senders, ...time };
const base = { sender: outboxSender, ...inOneTransaction(applyOnce) };

export const designs = Object.fromEntries(
  Object.entries(DESIGNS).map(([name, [violation, bounds, partsOf]]) => {
    const [broken, repaired] = [false, true].map((flag) => ({ name, ...base, ...partsOf(flag) }));
    return [name, { violation, bounds: { workers: 1, ...bounds }, broken, repaired }];
  }),
);
