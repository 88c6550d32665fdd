import { messageOf } from "../../../common/errors.ts";
import { count } from "../../../common/wording.ts";
import { rowsOf } from "../../model/machine/state.ts";
import { tablesIn } from "../../model/rows-along.ts";
import { diagram } from "../../trace/diagram/diagram.ts";
import { story } from "../../trace/story.ts";
import type { Catalogue } from "../catalogue.ts";
import { senderListing, warehouseListing } from "../code-locations.ts";
import { readLink } from "../link.ts";
import type { Listings } from "../listings.ts";
import { Play } from "../play.ts";
import { standingOf } from "../standing.ts";
import { hashOf, shareLink, writeAddress } from "./address-bar.ts";
import { Databases } from "./databases.ts";
import { type Controls, create, type Panel } from "./dom.ts";
import { finder } from "./finder.ts";
import { listing } from "./listing.ts";
import { moves } from "./moves.ts";
import { path } from "./path.ts";
import { picker } from "./picker.ts";
import { Sequence } from "./sequence.ts";
import { session } from "./session.ts";
import { Status } from "./status.ts";
import { type Toolbar, toolbar } from "./toolbar.ts";

/** What the playgrounds of one page share. */
export interface Library {
  readonly catalogue: Catalogue;
  listings: Listings;
}

/** A message may quote a link, and a link may be long. */
const MAX_MESSAGE_LENGTH = 600;

export class Playground {
  readonly element: HTMLElement;
  /** The code, the schedule, the explorer and the link: all that lies below the board. */
  readonly extras: HTMLElement;
  readonly controls: Controls;
  private readonly status = new Status();
  private readonly sequence = new Sequence();
  private readonly databases = new Databases();
  private readonly tools: Toolbar;
  private readonly panels: readonly Panel[];

  /** `id` is the label of its figure. Without one, no link can lead to it. */
  constructor(
    private readonly library: Library,
    first: Play,
    private readonly id: string,
  ) {
    const controls = session(first, {
      show: (play, news) => {
        this.show(play, news);
        if (id) writeAddress(hashOf(play, id));
      },
      complain: (problem) => this.status.complain(problem),
    });
    this.controls = controls;
    this.tools = toolbar(controls);
    const [menus, next] = [picker(library.catalogue, controls), moves(controls)];
    const sources = [
      listing("The sender’s code", (play) => senderListing(play, library.listings)),
      listing("The warehouse’s code", (play) => warehouseListing(play, library.listings)),
    ];
    const helps = [
      finder(controls, (found) => this.stepThrough(found)),
      path(controls),
      ...(id ? [shareLink(id)] : []),
    ];
    this.panels = [menus, this.tools, next, ...sources, ...helps];
    this.extras = create("div", { class: "pg-extras" }, box("", sources), box("", helps));
    this.element = create(
      "div",
      { class: "pg", role: "group", "aria-label": "Playground", tabindex: "-1" },
      box("pg-board", [menus, this.tools, this.status, next, this.sequence, this.databases]),
      this.extras,
    );
  }

  /** Call it once the element is in the page, since it measures what to scroll to. */
  show(play: Play, news?: string): void {
    const standing = standingOf(play);
    const { protocol, trace, state, lastTurn, machine } = play;
    for (const panel of this.panels) panel.show(play);
    this.status.show(
      standing,
      news ?? story({ ...trace, events: lastTurn?.events ?? [] }).join(" "),
    );
    this.databases.show({
      tables: tablesIn(trace, protocol),
      before: rowsOf(lastTurn?.before ?? state),
      after: rowsOf(state),
      trace,
      intents: machine.intents,
    });
    const { word, tone } = standing;
    // "so far" and "partly checked" are not verdicts, so the diagram gets no last line.
    const ending = word === "right" ? undefined : tone !== "muted" && word;
    this.sequence.show(diagram(trace, { ending }));
  }

  /** Follows an address that names this playground. */
  open(hash: string): void {
    try {
      const linked = readLink(hash, this.id);
      if (linked && hash !== hashOf(this.controls.current(), this.id)) {
        const { protocolName, schedule, position = schedule.steps.length } = linked;
        const play = Play.of(this.library.catalogue.get(protocolName), schedule).at(position);
        const size = count(schedule.steps.length, "step");
        const ahead = play.nextTurn ? " Press Forward to take the next." : "";
        this.controls.restart(() => play, `The link has restored ${size}.${ahead}`);
      }
    } catch (error) {
      const reason = messageOf(error).slice(0, MAX_MESSAGE_LENGTH);
      this.status.complain(`This link cannot be opened. ${reason}`);
    }
    // The page itself scrolls to the figure that a link names.
    this.element.focus({ preventScroll: true });
  }

  private stepThrough(found: Play): void {
    const news = `${count(found.turns.length, "step")} lie ahead. Press Forward to take each.`;
    this.controls.restart(() => found.at(0), news);
    this.element.scrollIntoView();
    this.tools.focusForward();
  }
}

function box(name: string, panels: readonly Pick<Panel, "element">[]): HTMLElement {
  return create("div", name ? { class: name } : {}, ...panels.map((panel) => panel.element));
}
