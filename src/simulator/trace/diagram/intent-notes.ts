// The diagram's notes on each intent: the status of its record, and its number of effects (N). With
// several intents, a note names only those that have changed.
import { describeViolation, gradeOf, toneOf } from "../outcomes.ts";
import { describeCounts } from "../phrases.ts";
import { changedRows, type TransactionEvent } from "../trace.ts";
import { type Canvas, type Colour, labelWidth } from "./canvas.ts";
import type { Lanes } from "./lanes.ts";

const LONE_COUNT_WIDTH = 46;
const COUNT_GAP = 13;

export class IntentNotes {
  readonly areSeveral: boolean;
  readonly countWidth: number;
  private counts: Readonly<Record<string, number>>;
  private statuses: Readonly<Record<string, string | null>> = {};

  constructor(private readonly ids: readonly string[] = []) {
    this.areSeveral = ids.length > 1;
    this.counts = Object.fromEntries((this.areSeveral ? ids : [""]).map((id) => [id, 0]));
    const widths = ids.map((id) => Math.round(labelWidth(this.countText(id, 0))) + 18);
    this.countWidth = this.areSeveral ? Math.max(...widths) : LONE_COUNT_WIDTH;
  }

  intentOf(caller: number): string {
    return this.ids[caller - 1] ?? "";
  }

  /** The end of a committed transaction's label. */
  statusAfter(event: TransactionEvent & { side: "orchestrator" }): string {
    const { statuses, status, statements } = event;
    if (!statuses) return `${changedRows(event) ? " →" : ": finds"} ${status ?? "no row"}`;
    const changed = Object.entries(statuses).filter(
      ([id, now]) => now !== (this.statuses[id] ?? null),
    );
    this.statuses = statuses;
    if (changed.length > 0)
      return ` → ${changed.map(([id, now]) => `${id} ${now ?? "gone"}`).join(", ")}`;
    if (changedRows(event)) return "";
    const rows = [statements.at(-1)?.result].flat();
    const ids = rows.flatMap((row) => (typeof row === "object" && row?.intent) || []);
    return ids.length > 0 ? `: finds ${ids.join(", ")}` : ": no change";
  }

  drawCounts(event: TransactionEvent & { side: "warehouse" }, canvas: Canvas, lanes: Lanes): void {
    const counts = event.counts ?? { "": event.effects };
    const changed = Object.entries(counts).filter(([id, count]) => count !== this.counts[id]);
    const x = lanes.warehouseX + COUNT_GAP + this.countWidth / 2;
    for (const [index, [id, count]] of changed.entries()) {
      const y = index === 0 ? lanes.y : lanes.nextRow();
      canvas.chip(x, y, this.countWidth, gradeOf(count).tone, this.countText(id, count));
    }
    if (changed.length === 0 && !this.areSeveral) {
      canvas.text(x, lanes.y, `N = ${event.effects}`, { anchor: "middle", muted: true });
    }
    this.counts = counts;
  }

  /** With several intents, N alone gives no verdict: an intent may rightly have no effect. */
  closing(violation: string | undefined): { text: string; tone: Colour } {
    const intents = Object.entries(this.counts).map(([id, effects]) => ({ id, effects }));
    const counts = describeCounts(intents);
    if (violation) {
      const words = describeViolation(violation);
      // A property's sentence leaves no room for the counts.
      const text = words === violation ? `${counts}: ${words}` : words.replace("not", "Not");
      return { text, tone: toneOf(violation) };
    }
    if (this.areSeveral) return { text: counts, tone: "muted" };
    const { word, tone } = gradeOf(intents[0]?.effects ?? 0);
    return { text: `${counts}: ${word}`, tone };
  }

  private countText(id: string, count: number): string {
    return this.areSeveral ? `N(${id}) = ${count}` : `N = ${count}`;
  }
}
