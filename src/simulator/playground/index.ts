/// <reference path="./css.d.ts" />
// `lost-reply/playground`: the simulator as a widget in the page.
import "./view/playground.css";
import type { Protocol } from "../language/protocol.ts";
import type { Schedule } from "../model/machine/schedule.ts";
import { type ProtocolChoice, protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import type { Trace } from "../trace/trace.ts";
import { Catalogue } from "./catalogue.ts";
import type { Descriptions } from "./descriptions.ts";
import type { Listings } from "./listings.ts";
import { Play } from "./play.ts";
import { onAddress, rememberedPlay } from "./view/address-bar.ts";
import { type Library, Playground } from "./view/playground.ts";
import { mountTrace, type TraceProps } from "./view/trace-figure.ts";

export type { Descriptions, TraceProps };

export interface PlaygroundProps {
  /** The name of the protocol to start with. */
  readonly protocol?: string;
  /** From `playgroundListings`. Without them, no source is shown. */
  readonly listings?: Listings;
}

export type PlaygroundWidget = (
  element: HTMLElement,
  props: PlaygroundProps | TraceProps,
  context: { id: string },
) => void;

const NO_LISTINGS: Listings = { sources: {}, parts: {} };
const WELCOME = "Take an ordinary step, or cause a fault. N counts the effects in the warehouse.";

/** A playground that offers these protocols after the built-in ones, or in place of one with the same name. */
export function playgroundWith(
  extra: readonly Protocol[],
  descriptions: Descriptions = {},
): PlaygroundWidget {
  const catalogue = new Catalogue([...protocolNames, ...extra].map(resolveProtocol));
  // A trace that is taken over borrows the listings of a playground in the same page.
  const forTraces: Library = { catalogue, descriptions, listings: NO_LISTINGS };
  return (element, props, { id }) => {
    if ("trace" in props) return mountTrace(element, forTraces, props, id);
    const { protocol = "outbox-no-dedup", listings = NO_LISTINGS } = props;
    if (props.listings) forTraces.listings = listings;
    const play = rememberedPlay(catalogue, id) ?? Play.of(catalogue.get(protocol));
    const playground = new Playground({ catalogue, descriptions, listings }, play, id);
    element.replaceChildren(playground.element);
    playground.show(play, play.lastTurn ? undefined : WELCOME);
    onAddress(id, (hash) => playground.open(hash));
  };
}

/** Takes a schedule on databases in memory, for a widget of your own. */
export function simulate(protocol: ProtocolChoice, schedule: Schedule): Trace {
  return Play.of(resolveProtocol(protocol), schedule).trace;
}

const playground: PlaygroundWidget = playgroundWith([]);
export default playground;
