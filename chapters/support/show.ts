// How the chapters put runs on the page, so that all of them do it alike.
import { type FigureOptions, widget } from "lost-reply/notebook";
import {
  type DiagramOptions,
  diagram,
  type ProtocolChoice,
  playgroundLink,
  type ReplayResult,
  replay,
  type Schedule,
  type Step,
  scheduleWith,
  story,
  type Trace,
} from "lost-reply/simulator";

export interface TraceOptions extends FigureOptions, DiagramOptions {}

/** A diagram that the reader can step through. With a playground link, they can take it over. */
export function showTrace(trace: Trace, options: TraceOptions): void {
  const { boundaries, ending, links = [], ...placement } = options;
  const toPlayground = links.find(({ href }) => href.startsWith("#fig-playground:"));
  widget("./playground.ts", {
    steps: story(trace),
    ...placement,
    links: links.filter((link) => link !== toPlayground),
    fallback: diagram(trace, { boundaries, ending }),
    props: JSON.parse(JSON.stringify({ trace, boundaries, ending, link: toPlayground?.href })),
  });
}

export function openInPlayground(
  protocol: string,
  schedule: Schedule,
): Pick<FigureOptions, "links"> {
  return { links: [{ text: "Open in the playground", href: playgroundLink(protocol, schedule) }] };
}

/** Replays a schedule on SQLite files, and draws it for the reader to take over. */
export async function showSchedule(
  protocol: ProtocolChoice,
  schedule: Schedule,
  options: TraceOptions,
): Promise<ReplayResult> {
  const result = await replay(protocol, schedule);
  showReplay(result, schedule, options);
  return result;
}

/** Draws a schedule that has already been replayed. */
export function showReplay(
  { trace }: ReplayResult,
  schedule: Schedule,
  options: TraceOptions,
): void {
  showTrace(trace, { ...openInPlayground(trace.protocol, schedule), ...options });
}

/** The schedule that crashes the sender where `run` stopped it, and then recovers. */
export function crashAt(protocol: string, boundary: 1 | 2): Schedule {
  const last: Step =
    boundary === 1 ? { action: "transaction", worker: 1 } : { action: "handle", request: 1 };
  return scheduleWith(protocol, [last, { action: "crash", worker: 1 }]);
}
