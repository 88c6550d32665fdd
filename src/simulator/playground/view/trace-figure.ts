// A trace in the text. It is a still picture until the reader steps through it, or takes it over.
import { messageOf } from "../../../common/errors.ts";
import type { DiagramOptions } from "../../trace/diagram/diagram.ts";
import type { Trace } from "../../trace/trace.ts";
import { playAt, playFollowing } from "../following.ts";
import { readLink } from "../link.ts";
import { Play } from "../play.ts";
import { onAddress, remember, rememberedPlay, writeAddress } from "./address-bar.ts";
import { button, create } from "./dom.ts";
import { type Library, Playground } from "./playground.ts";
import { type Stepper, stepper } from "./stepper.ts";

export interface TraceProps extends DiagramOptions {
  readonly trace: Trace;
  /** From `playgroundLink`: the schedule to take over. Without it, one that gives this trace is sought. */
  readonly link?: string;
}

export function mountTrace(
  element: HTMLElement,
  library: Library,
  { trace, link = "", ...options }: TraceProps,
  id: string,
): void {
  const linked = readLink(link, link.slice(1, link.indexOf(":")));
  const protocol = library.catalogue.find(linked?.protocolName ?? trace.protocol);
  // A page has dozens of these, so each is made only when it is asked for.
  let steps: Stepper | undefined;
  let playground: Playground | undefined;
  let invitationTop: number | undefined;

  function stepThrough(): void {
    invitationTop = invitation.getBoundingClientRect().top;
    try {
      steps ??= stepper(trace, options, protocol, exits());
      element.replaceChildren(steps.element);
      steps.element.scrollIntoView({ block: "nearest" });
      steps.enter();
    } catch (error) {
      element.replaceChildren(
        create("div", { class: "pg-invite", role: "alert" }, messageOf(error)),
      );
    }
  }

  function exits(): HTMLElement[] {
    const play =
      protocol && (linked ? Play.of(protocol, linked.schedule) : playFollowing(protocol, trace));
    const leave = button("Close", close);
    return play ? [button("Choose the next step", () => takeOver(play)), leave] : [leave];
  }

  function takeOver(whole: Play): void {
    const play = playAt(whole, trace, steps?.happened() ?? 0);
    const news = play.nextTurn
      ? "The run is yours. Choose any step: the one marked “next” follows the figure."
      : "The run is yours. Undo goes back to where you can choose another step.";
    const taken = enterPlayground(Play.of(play.protocol));
    taken.element.scrollIntoView({ block: "nearest" });
    taken.controls.restart(() => play, news);
    taken.element.focus({ preventScroll: true });
  }

  function enterPlayground(first: Play): Playground {
    playground ??= new Playground(library, first, id, button("Close", close));
    element.replaceChildren(playground.element);
    playground.show(playground.controls.current());
    return playground;
  }

  /** Puts the button back where it was in the window, so the reader goes on from the same place. */
  function close(): void {
    element.replaceChildren(invitation);
    remember(id, "");
    if (id && location.hash.startsWith(`#${id}:`)) writeAddress(`#${id}`);
    scrollBy(0, invitation.getBoundingClientRect().top - (invitationTop ?? innerHeight / 2));
    start.focus({ preventScroll: true });
  }

  const start = button("Step through", stepThrough);
  const invitation = create("div", { class: "pg-invite" }, start);
  element.replaceChildren(invitation);
  if (!protocol) return;
  const earlier = rememberedPlay(library.catalogue, id);
  // Wait until all widgets are mounted, because the listings may come from one further down.
  if (earlier) queueMicrotask(() => enterPlayground(earlier));
  onAddress(id, (hash) => enterPlayground(Play.of(protocol)).open(hash));
}
