import { messageOf } from "../../../common/errors.ts";
import { count } from "../../../common/wording.ts";
import { rowsOf } from "../../model/machine/state.ts";
import { tablesIn } from "../../model/rows-along.ts";
import { diagram } from "../../trace/diagram/diagram.ts";
import { story } from "../../trace/story.ts";
import type { Catalogue } from "../catalogue.ts";
import type { Descriptions } from "../descriptions.ts";
import type { Listings } from "../listings.ts";
import type { Play } from "../play.ts";
import { standingOf } from "../standing.ts";
import { hashOf, playAtLink, remember, shareLink, writeAddress } from "./address-bar.ts";
import { Databases } from "./databases.ts";
import { type Controls, create, type Panel } from "./dom.ts";
import { finder } from "./finder.ts";
import { listing } from "./listing.ts";
import { moves } from "./moves.ts";
import { path } from "./path.ts";
import { halfMenu, protocolMenu } from "./picker.ts";
import { Sequence } from "./sequence.ts";
import { session } from "./session.ts";
import { Status } from "./status.ts";
import { type Toolbar, toolbar } from "./toolbar.ts";

/** What the playgrounds of one page share. */
export interface Library {
  readonly catalogue: Catalogue;
  readonly descriptions: Descriptions;
  listings: Listings;
}

/** A message may quote a link, and a link may be long. */
const MAX_MESSAGE_LENGTH = 600;

export class Playground {
  readonly element: HTMLElement;
  readonly controls: Controls;
  private readonly status = new Status();
  private readonly sequence = new Sequence();
  private readonly databases = new Databases();
  private readonly tools: Toolbar;
  private readonly panels: readonly Panel[];

  /**
   * `id` is the label of its figure. Without one, no link can lead to it. One that stands in the
   * middle of a chapter has a `close` button, and folds away what lies below the board.
   */
  constructor(
    private readonly library: Library,
    first: Play,
    private readonly id: string,
    close?: HTMLElement,
  ) {
    const controls = session(first, {
      show: (play, news) => {
        this.show(play, news);
        if (!id) return;
        const hash = hashOf(play, id);
        writeAddress(hash);
        remember(id, hash);
      },
      complain: (problem) => this.status.complain(problem),
    });
    this.controls = controls;
    this.tools = toolbar(controls);
    const { catalogue, descriptions } = library;
    const menu = protocolMenu(catalogue, descriptions, controls);
    const [next, code] = [moves(controls), listing(library)];
    const runs = [
      halfMenu("sender", catalogue, controls),
      halfMenu("receiver", catalogue, controls),
      path(controls),
    ];
    const helps = [
      finder(controls, (found) => this.stepThrough(found)),
      ...(id ? [shareLink(id)] : []),
    ];
    this.panels = [menu, this.tools, next, code, ...runs, ...helps];
    const top = create("div", { class: "pg-top" }, menu.element, close ?? "", this.tools.element);
    const board = box("pg-board", [this.status, next, this.sequence, this.databases]);
    board.prepend(top);
    const extras = create("div", { class: "pg-extras" }, box("", runs), box("", helps));
    const summary = create("summary", {}, "Other pairs, the explorer and the link");
    this.element = create(
      "div",
      { class: "pg", role: "group", "aria-label": "Playground", tabindex: "-1" },
      create("div", { class: "pg-bench" }, board, code.element),
      close ? create("details", {}, summary, extras) : extras,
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
    // "so far" and "partly checked" are not verdicts, so the diagram gets no last line.
    const ending = standing.word === "right" ? undefined : (standing.violation ?? false);
    this.sequence.show(diagram(trace, { ending }));
  }

  /** Follows an address that names this playground. */
  open(hash: string): void {
    try {
      if (hash !== hashOf(this.controls.current(), this.id)) {
        const play = playAtLink(this.library.catalogue, hash, this.id);
        const size = count(play.turns.length, "step");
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
