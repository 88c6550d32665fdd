import { workerName } from "../../language/rules.ts";
import { type Canvas, labelWidth, type TextStyle } from "./canvas.ts";

const FIRST_LANE_X = 22;
const LANE_GAP = 66;
const ARROW_LENGTH = 276;
const RIGHT_MARGIN = 16;
const HEADING_Y = 10;
const TOP = 24;
const ROW_HEIGHT = 23;

export const LABEL_GAP = 14;
/** All callers share one lane, which comes before that of worker 1. */
export const CALLERS = 0;

/** Where each actor's lifeline runs, when it is alive, and how far down the drawing has got. */
export class Lanes {
  readonly warehouseX: number;
  readonly width: number;
  y = TOP;
  private readonly aliveSince = new Map<number, number>();

  constructor(
    private readonly canvas: Canvas,
    private readonly workers: number,
    private readonly hasCallers: boolean,
    /** Of the widest count that will stand to the right of the warehouse. */
    countWidth: number,
  ) {
    this.warehouseX = this.workerX(workers) + ARROW_LENGTH;
    this.width = this.warehouseX + countWidth + RIGHT_MARGIN;
    if (hasCallers) {
      canvas.text(FIRST_LANE_X - 20, HEADING_Y, "callers", { bold: true });
      this.resume(FIRST_LANE_X, TOP);
    }
    for (let worker = 1; worker <= workers; worker++) {
      const x = this.workerX(worker);
      canvas.text(x - 20, HEADING_Y, workers === 1 ? "sender" : workerName(worker), { bold: true });
      this.resume(x, TOP);
    }
    canvas.text(this.warehouseX, HEADING_Y, "warehouse", { bold: true, anchor: "middle" });
    this.resume(this.warehouseX, TOP);
  }

  workerX(worker: number): number {
    return FIRST_LANE_X + (this.hasCallers ? worker : worker - 1) * LANE_GAP;
  }

  nextRow(height = ROW_HEIGHT): number {
    this.y += height;
    return this.y;
  }

  /** Shortens a label to the space between the lifelines. The story has the whole text. */
  fitted(text: string, from = FIRST_LANE_X + LABEL_GAP): string {
    const room = this.warehouseX - from;
    if (labelWidth(text) <= room) return text;
    let start = "";
    for (const letter of text) {
      if (labelWidth(`${start}${letter}…`) > room) break;
      start += letter;
    }
    return `${start}…`;
  }

  /** A label to the right of a worker's lifeline, in front of those of the workers after it. */
  label(worker: number, y: number, text: string, style?: TextStyle): void {
    const start = this.workerX(worker) + LABEL_GAP;
    const shown = this.fitted(text, start);
    for (let other = worker + 1; other <= this.workers; other++) {
      const x = this.workerX(other);
      if (x < start + labelWidth(shown)) this.canvas.gap(x, y);
    }
    this.canvas.text(start, y, shown, style);
  }

  isAlive(x: number): boolean {
    return this.aliveSince.has(x);
  }

  resume(x: number, y: number): void {
    if (!this.isAlive(x)) this.aliveSince.set(x, y);
  }

  stop(x: number, y: number): void {
    const since = this.aliveSince.get(x);
    if (since !== undefined) this.canvas.lifeline(x, since, y);
    this.aliveSince.delete(x);
  }

  stopAll(y: number): void {
    for (const x of [...this.aliveSince.keys()]) this.stop(x, y);
  }
}
