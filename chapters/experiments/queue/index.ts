import type { Protocol } from "lost-reply/simulator";
import { batchBroken, batchRepaired } from "./batch.ts";
import { cancelBroken, cancelRepaired } from "./cancel.ts";
import { cursorBroken, cursorRepaired } from "./cursor.ts";
import { orderBroken, orderRepaired } from "./order.ts";
import { poisonBroken, poisonRepaired } from "./poison.ts";

export const queues = {
  order: { broken: orderBroken, repaired: orderRepaired },
  cancel: { broken: cancelBroken, repaired: cancelRepaired },
  poison: { broken: poisonBroken, repaired: poisonRepaired },
  batch: { broken: batchBroken, repaired: batchRepaired },
  cursor: { broken: cursorBroken, repaired: cursorRepaired },
} satisfies Record<string, Record<string, Protocol>>;
