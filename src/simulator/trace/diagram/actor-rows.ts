import { gradeOf } from "../outcomes.ts";
import { changedRows, type EventOf, type TransactionEvent } from "../trace.ts";
import type { Canvas } from "./canvas.ts";
import { LABEL_GAP, type Lanes } from "./lanes.ts";

const CRASH_GAP = 12;

/** Draws what happens on one lifeline: commits, crashes, timeouts and the like. */
export class ActorRows {
  effects = 0;

  constructor(
    private readonly canvas: Canvas,
    private readonly lanes: Lanes,
    private readonly numbersHandlers: boolean,
  ) {}

  senderTransaction(event: TransactionEvent & { side: "orchestrator" }): void {
    if (event.worker === undefined) {
      this.aside(event.name);
      return;
    }
    const [x, y] = [this.lanes.workerX(event.worker), this.lanes.nextRow()];
    const changed = event.committed && changedRows(event);
    const after = `${changed ? " →" : ": finds"} ${event.status ?? "no row"}`;
    const label = event.name + (event.committed ? after : ": rolled back");
    this.canvas.square(x, y, changed);
    this.lanes.label(event.worker, y, label);
  }

  warehouseTransaction(event: TransactionEvent & { side: "warehouse" }, labelX: number): void {
    const { canvas, lanes } = this;
    const y = lanes.nextRow();
    const changed = event.committed && changedRows(event);
    const owner = event.request && this.numbersHandlers ? `#${event.request} ` : "";
    const note = event.committed ? (changed ? "" : ": no change") : ": rolled back";
    canvas.square(lanes.warehouseX, y, changed);
    canvas.text(labelX, y, lanes.fitted(`${owner}${event.name}${note}`), { anchor: "end" });
    const [countX, count] = [lanes.warehouseX + 36, `N = ${event.effects}`];
    if (event.effects === this.effects)
      canvas.text(countX, y, count, { anchor: "middle", muted: true });
    else canvas.chip(countX, y, 46, gradeOf(event.effects).tone, count);
    this.effects = event.effects;
  }

  crash({ worker, boundary, signal }: EventOf<"crash">): void {
    const [x, y] = [this.lanes.workerX(worker), this.lanes.nextRow()];
    const where = boundary === undefined ? "" : ` at boundary ${boundary}`;
    this.canvas.bar(x, y);
    this.canvas.text(x + LABEL_GAP + 4, y, `${signal ?? "crash"}${where}`, { bold: true });
    this.lanes.stop(x, y);
  }

  warehouseCrash({ request, signal }: EventOf<"receiver-crash">, labelX: number): void {
    const [x, y] = [this.lanes.warehouseX, this.lanes.nextRow()];
    const label = `${signal ?? "crash"} during #${request}`;
    this.canvas.bar(x, y);
    this.canvas.text(labelX - 4, y, label, { anchor: "end", bold: true });
    this.lanes.stop(x, y);
    this.lanes.resume(x, this.lanes.nextRow(CRASH_GAP) + 6);
  }

  startPass(worker: number): void {
    const x = this.lanes.workerX(worker);
    if (this.lanes.isAlive(x)) return;
    this.note(worker, "restart");
    this.lanes.resume(x, this.lanes.y);
  }

  endPass({ worker, outcome }: EventOf<"finish">): void {
    this.note(worker, outcome);
    if (outcome === "finished") this.lanes.stop(this.lanes.workerX(worker), this.lanes.y);
  }

  boundary({ worker, boundary }: EventOf<"boundary">): void {
    const [x, y] = [this.lanes.workerX(worker), this.lanes.nextRow()];
    this.canvas.chip(x + 52, y, 86, "muted", `boundary ${boundary}`);
    this.canvas.line(`M${x - 6} ${y}h15`);
  }

  note(worker: number, text: string): void {
    const [x, y] = [this.lanes.workerX(worker), this.lanes.nextRow()];
    this.canvas.ring(x, y, 3.5);
    this.lanes.label(worker, y, text, { muted: true });
  }

  /** Something that time does, and no actor. */
  aside(text: string): void {
    const middle = (this.lanes.workerX(1) + this.lanes.warehouseX) / 2;
    this.canvas.text(middle, this.lanes.nextRow(), text, { anchor: "middle", bold: true });
  }
}
