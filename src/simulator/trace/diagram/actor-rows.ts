import { describeDeletions, describeStatement } from "../phrases.ts";
import {
  changedRows,
  deletesByAge,
  type EventOf,
  type TransactionEvent,
  type TransactionOwner,
} from "../trace.ts";
import type { Canvas } from "./canvas.ts";
import type { IntentNotes } from "./intent-notes.ts";
import { CALLERS, LABEL_GAP, type Lanes } from "./lanes.ts";

const CRASH_GAP = 12;

/** Draws what happens on one lifeline: commits, crashes, timeouts and the like. */
export class ActorRows {
  /** Statements that were drawn one by one. Their commit must not draw them a second time. */
  private readonly drawnParts = new Set<string>();

  constructor(
    private readonly canvas: Canvas,
    private readonly lanes: Lanes,
    private readonly notes: IntentNotes,
    private readonly numbersHandlers: boolean,
  ) {}

  senderTransaction(event: TransactionEvent & { side: "orchestrator" }): void {
    const after = event.committed ? this.notes.statusAfter(event) : rollBackNote(event);
    const lane = laneOf(event);
    if (lane === undefined) {
      this.aside(event.name + (event.committed ? "" : after));
      return;
    }
    const [x, y] = [this.lanes.workerX(lane), this.lanes.nextRow()];
    this.canvas.square(x, y, event.committed && changedRows(event));
    this.lanes.label(lane, y, event.name + after);
  }

  warehouseTransaction(event: TransactionEvent & { side: "warehouse" }, labelX: number): void {
    const { canvas, lanes } = this;
    this.deletions(event, labelX);
    const y = lanes.nextRow();
    const changed = event.committed && changedRows(event);
    const note = event.committed ? (changed ? "" : ": no change") : rollBackNote(event);
    canvas.square(lanes.warehouseX, y, changed);
    canvas.text(labelX, y, this.handlerLabel(event, event.name + note), { anchor: "end" });
    this.notes.drawCounts(event, canvas, lanes);
  }

  /** A transaction that runs because time has passed. */
  expiry(event: TransactionEvent, labelX: number): void {
    const outcome = changedRows(event) ? "" : ": no change";
    const text = `expiry: ${event.name}${event.committed ? outcome : rollBackNote(event)}`;
    if (event.side === "warehouse") {
      this.warehouseExpiry(text, labelX);
      return;
    }
    // The next label says only what has changed since this transaction.
    this.notes.statusAfter(event);
    const y = this.lanes.nextRow();
    this.canvas.hourglass(this.lanes.workerX(1), y);
    this.lanes.label(1, y, text, { bold: true });
  }

  /** A part of a step: a statement whose transaction stays open, or a reading of the clock. */
  part(event: EventOf<"statement" | "read-clock">, labelX: number): void {
    const { canvas, lanes } = this;
    const isStatement = event.kind === "statement";
    const text = isStatement ? describeStatement(event) : `reads the clock: ${event.clock} s`;
    const lane = laneOf(event);
    const intent = event.caller ? `${this.notes.intentOf(event.caller)} ` : "";
    if (lane !== undefined) this.note(lane, intent + text);
    else if (event.request === undefined) this.aside(isStatement ? `${event.name}: ${text}` : text);
    else {
      this.drawnParts.add(`${event.request} ${text}`);
      const y = lanes.nextRow();
      canvas.ring(lanes.warehouseX, y, 3.5);
      canvas.text(labelX, y, this.handlerLabel(event, text), { anchor: "end", muted: true });
    }
  }

  callerCrash({ caller }: EventOf<"caller-crash">): void {
    const y = this.lanes.nextRow();
    this.canvas.bar(this.lanes.workerX(CALLERS), y);
    this.lanes.label(CALLERS, y, ` the caller of ${this.notes.intentOf(caller)} crashes`, {
      bold: true,
    });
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
    const label = signal ? `${signal} during #${request}` : `the handler of #${request} dies`;
    this.canvas.bar(x, y);
    this.canvas.text(labelX - 4, y, label, { anchor: "end", bold: true });
    if (!signal) return;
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

  /** A row of its own after the commit, so that the commit still looks like any other. */
  lostCommitReply(event: TransactionEvent, labelX: number): void {
    const text = "commit’s reply is lost";
    const y = this.lanes.nextRow();
    const lane = event.side === "warehouse" ? undefined : (laneOf(event) ?? 1);
    this.canvas.ring(lane === undefined ? this.lanes.warehouseX : this.lanes.workerX(lane), y, 3.5);
    if (lane !== undefined) this.lanes.label(lane, y, text, { bold: true });
    else this.canvas.text(labelX, y, this.handlerLabel(event, text), { anchor: "end", bold: true });
  }

  /** A row that belongs to no actor, such as a pause. */
  aside(text: string): void {
    const middle = (this.lanes.workerX(1) + this.lanes.warehouseX) / 2;
    this.canvas.text(middle, this.lanes.nextRow(), this.lanes.fitted(text), {
      anchor: "middle",
      bold: true,
    });
  }

  private deletions(event: TransactionEvent, labelX: number): void {
    for (const text of describeDeletions(event)) {
      if (this.drawnParts.has(`${event.request} ${text}`)) continue;
      if (deletesByAge(event)) {
        this.warehouseExpiry(`expiry: ${text}`, labelX);
        continue;
      }
      const y = this.lanes.nextRow();
      this.canvas.ring(this.lanes.warehouseX, y, 3.5);
      this.canvas.text(labelX, y, this.handlerLabel(event, text), { anchor: "end", bold: true });
    }
  }

  private warehouseExpiry(text: string, labelX: number): void {
    const y = this.lanes.nextRow();
    this.canvas.hourglass(this.lanes.warehouseX, y);
    this.canvas.text(labelX, y, this.lanes.fitted(text), { anchor: "end", bold: true });
  }

  private handlerLabel({ request }: TransactionOwner, text: string): string {
    return this.lanes.fitted(request && this.numbersHandlers ? `#${request} ${text}` : text);
  }
}

function laneOf({ worker, caller }: TransactionOwner): number | undefined {
  return caller === undefined ? worker : CALLERS;
}

function rollBackNote({ failure }: TransactionEvent): string {
  if (failure) return failure === "deadlock" ? ": deadlock" : ": fails";
  return ": rolled back";
}
