import { describeReply } from "../phrases.ts";
import type { EventOf, TraceEvent } from "../trace.ts";
import type { Canvas } from "./canvas.ts";
import { LABEL_GAP, type Lanes } from "./lanes.ts";

/** An arrow carries its label above it. */
export const ARROW_ROW_HEIGHT = 30;
const WAITING_GAP = 7;

/** Draws requests and replies. */
export class MessageRows {
  /** Requests still on their way: a line runs down from where each was sent until it arrives. */
  private readonly onTheWay = new Map<number, { x: number; y: number }>();
  private lastArrival = 0;

  constructor(
    private readonly canvas: Canvas,
    private readonly lanes: Lanes,
    /** What tells one request from another, if anything does. */
    private readonly detail: "key" | "intent" | undefined,
  ) {}

  send({ worker, request, body, repeats }: EventOf<"send">, next: TraceEvent | undefined): void {
    const { canvas, lanes } = this;
    const from = lanes.workerX(worker);
    const y = lanes.nextRow(ARROW_ROW_HEIGHT);
    const detail = { key: `, key ${body.key}`, intent: ` (${body.intent})`, none: "" };
    const what = repeats
      ? `the network repeats #${repeats}`
      : body.kind + detail[this.detail ?? "none"];
    lanes.label(worker, y - 10, `#${request} ${what}`, { bold: repeats !== undefined });
    const sequel = next && "request" in next && next.request === request ? next.kind : undefined;
    if (sequel === "receive") {
      canvas.line(`M${from} ${y}H${lanes.warehouseX - 2}`);
      canvas.arrowhead(lanes.warehouseX, y, 1);
    } else if (sequel === "lost-request") {
      const end = lanes.warehouseX - 90;
      canvas.line(`M${from} ${y}H${end}`);
      canvas.cross(end, y);
      canvas.text(end + 12, y, "lost", { bold: true });
    } else {
      const x = this.leftmostWaitingX() - WAITING_GAP;
      canvas.line(`M${from} ${y}H${x}`);
      this.onTheWay.set(request, { x, y });
    }
  }

  endOfTheWay({ kind, request }: EventOf<"receive" | "lost-request">): void {
    const { canvas, lanes } = this;
    if (kind === "receive") this.lastArrival = request;
    const start = this.onTheWay.get(request);
    if (!start) return;
    const arrives = kind === "receive";
    const y = lanes.nextRow();
    const label = `#${request} ${arrives ? "arrives" : "is lost"}`;
    canvas.text(this.warehouseLabelX(), y, label, { anchor: "end", muted: true });
    canvas.line(`M${start.x} ${start.y}V${y}${arrives ? `H${lanes.warehouseX - 2}` : ""}`);
    if (arrives) canvas.arrowhead(lanes.warehouseX, y, 1);
    else canvas.cross(start.x, y);
    this.onTheWay.delete(request);
  }

  reply({ kind, worker, request, body }: EventOf<"reply" | "lost-reply">): void {
    const { canvas, lanes } = this;
    const to = lanes.workerX(worker);
    const end = kind === "reply" ? to + 2 : lanes.warehouseX - 150;
    const y = lanes.nextRow(ARROW_ROW_HEIGHT);
    canvas.line(`M${lanes.warehouseX} ${y}H${end}`, true);
    const text = `${request === this.lastArrival ? "" : `#${request} `}${describeReply(body)}`;
    canvas.text(end + LABEL_GAP - 2, y - 10, lanes.fitted(text, end + LABEL_GAP));
    if (kind === "reply") canvas.arrowhead(to, y, -1);
    else {
      canvas.cross(end, y);
      canvas.text(end - 12, y, "never seen", { anchor: "end", bold: true });
    }
  }

  /** It comes from a gateway, so its arrow starts on the way. */
  errorReply({ worker, request }: EventOf<"error-reply">): void {
    const { canvas, lanes } = this;
    const to = lanes.workerX(worker);
    const y = lanes.nextRow(ARROW_ROW_HEIGHT);
    canvas.line(`M${lanes.warehouseX - 90} ${y}H${to + 2}`, true);
    canvas.arrowhead(to, y, -1);
    lanes.label(worker, y - 10, `gateway error for #${request}`, { bold: true });
  }

  /** Requests that have not arrived when the trace ends run off the bottom. */
  finish(): void {
    for (const { x, y } of this.onTheWay.values()) this.canvas.line(`M${x} ${y}V${this.lanes.y}`);
  }

  /** Where a label beside the warehouse ends, clear of the requests that wait there. */
  warehouseLabelX(): number {
    return this.leftmostWaitingX() - (this.onTheWay.size > 0 ? WAITING_GAP + 2 : 0);
  }

  private leftmostWaitingX(): number {
    const waiting = [...this.onTheWay.values()].map(({ x }) => x);
    return Math.min(this.lanes.warehouseX - LABEL_GAP, ...waiting);
  }
}
