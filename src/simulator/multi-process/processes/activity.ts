// Each process tells its parent what it is doing, so its last message shows where a kill landed.
import type { Store } from "../../driver/store.ts";

/** From the most dangerous moment for a kill to the least. */
export const activities = ["in a transaction", "in a call", "between steps", "idle"] as const;
export type Activity = (typeof activities)[number];

export class ActivityReporter {
  private readonly open: Activity[] = [];
  private last: Activity = "idle";

  constructor(private readonly tell: (activity: Activity) => void) {}

  /**
   * Work may nest and overlap. Of all that is in progress, the most dangerous moment is reported.
   */
  async during<T>(activity: Activity, work: () => Promise<T>): Promise<T> {
    this.open.push(activity);
    this.report();
    try {
      return await work();
    } finally {
      this.open.splice(this.open.indexOf(activity), 1);
      this.report();
    }
  }

  watching(store: Store): Store {
    return {
      transaction: (body) => this.during("in a transaction", () => store.transaction(body)),
      close: () => store.close(),
    };
  }

  private report(): void {
    const now = activities.find((activity) => this.open.includes(activity)) ?? "idle";
    if (now !== this.last) this.tell(now);
    this.last = now;
  }
}
