import { checkChoice } from "../../../common/check-input.ts";
import { count } from "../../../common/count.ts";
import { messageOf } from "../../../common/message-of.ts";
import type { Protocol } from "../../language/protocol.ts";
import type { Schedule } from "../../model/machine/schedule.ts";
import { readLink } from "../link.ts";
import type { Listings } from "../listings.ts";
import { senderListing, warehouseListing } from "../places.ts";
import { Play } from "../play.ts";
import { standingOf } from "../standing.ts";
import { onAddress, shareLink, writeAddress } from "./address-bar.ts";
import { database } from "./database.ts";
import { type Controls, create, type Panel } from "./dom.ts";
import { finder } from "./finder.ts";
import { listing } from "./listing.ts";
import { moves } from "./moves.ts";
import { path } from "./path.ts";
import { Sequence } from "./sequence.ts";
import { Status } from "./status.ts";
import { toolbar } from "./toolbar.ts";

export interface PlaygroundProps {
  /** The name of the protocol to start with. */
  readonly protocol?: string;
  /** From `playgroundListings`. Without them, no source is shown. */
  readonly listings?: Listings;
}

/** A message may quote a link, and a link may be long. */
const MAX_MESSAGE_LENGTH = 600;

export function mountPlayground(
  element: HTMLElement,
  protocols: ReadonlyMap<string, Protocol>,
  { protocol = "outbox-no-dedup", listings = { sources: {}, parts: {} } }: PlaygroundProps,
  id: string,
): void {
  const playOf = (name: string, schedule?: Schedule): Play => {
    checkChoice("protocol", name, [...protocols.keys()]);
    return Play.of(protocols.get(name) as Protocol, schedule);
  };
  let play = playOf(protocol);

  const show = (next: Play, news?: string): void => {
    const standing = standingOf(next);
    play = next;
    for (const panel of panels) panel.show(play);
    sequence.show(play, standing);
    status.show(play, standing, news);
  };

  const controls: Controls = {
    current: () => play,
    change(next, news) {
      try {
        show(next(play), news);
        writeAddress(play, id);
      } catch (error) {
        status.complain(messageOf(error));
      }
    },
  };

  const stepThrough = (schedule: Schedule): void => {
    const news = `${count(schedule.steps.length, "step")} lie ahead. Press Forward to take each.`;
    controls.change((current) => Play.of(current.protocol, schedule).at(0), news);
    root.scrollIntoView();
    tools.focusForward();
  };

  const open = (hash: string): void => {
    try {
      const linked = readLink(hash, id);
      if (!linked) return;
      const size = count(linked.schedule.steps.length, "step");
      show(playOf(linked.protocolName, linked.schedule), `The link has restored ${size}.`);
    } catch (error) {
      status.complain(
        `This link cannot be opened. ${messageOf(error).slice(0, MAX_MESSAGE_LENGTH)}`,
      );
    }
    // The page itself scrolls to the figure that a link names.
    root.focus({ preventScroll: true });
  };

  const status = new Status();
  const sequence = new Sequence();
  const tools = toolbar(protocols, controls);
  const next = moves(controls);
  const databases = [database("orchestrator"), database("warehouse")];
  const sources = [
    listing("The sender’s code", (current) => senderListing(current, listings)),
    listing("The warehouse’s code", (current) => warehouseListing(current, listings)),
  ];
  const extras = [path(controls), finder(controls, stepThrough)];
  const share = shareLink(id);
  const panels = [tools, next, ...databases, ...sources, ...extras, share];
  const root = create(
    "div",
    { class: "pg", role: "group", "aria-label": "Playground", tabindex: "-1" },
    tools.element,
    status.element,
    box("pg-board", [next, sequence]),
    box("pg-pair pg-databases", databases),
    box("pg-pair", sources),
    box("pg-pair", extras),
    share.element,
  );
  element.replaceChildren(root);
  show(play, "Take an ordinary step, or cause a fault. N counts the effects in the warehouse.");
  onAddress(open);
}

function box(name: string, panels: readonly Pick<Panel, "element">[]): HTMLElement {
  return create("div", { class: name }, ...panels.map((panel) => panel.element));
}
