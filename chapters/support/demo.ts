import { deepStrictEqual } from "node:assert/strict";
import { type Placement, widget } from "lost-reply/notebook";
import { effectsAtEnd, replay, type Schedule, type Trace } from "lost-reply/simulator";
import { scenes } from "./demo/scene.ts";
import { protocolFor, stagesOf } from "./demo/script.ts";

/** The first screen's demonstration. Gives the parts that its two runs reserved on SQLite files. */
export async function showDemo(
  options: Placement = {},
): Promise<{ withoutReceipts: number; withReceipts: number }> {
  const [plain, guarded] = [await runToTheEnd(false), await runToTheEnd(true)];
  const parts = { withoutReceipts: effectsAtEnd(plain), withReceipts: effectsAtEnd(guarded) };
  deepStrictEqual(parts, { withoutReceipts: 2, withReceipts: 1 });
  widget("./playground.ts", {
    ...options,
    props: { demo: true },
    fallback: scenes({ "Without receipts": plain, "With receipts": guarded }),
  });
  return parts;
}

async function runToTheEnd(hasReceipts: boolean): Promise<Trace> {
  const protocol = protocolFor(hasReceipts);
  return (await replay(protocol, stagesOf(protocol).at(-1) as Schedule)).trace;
}
