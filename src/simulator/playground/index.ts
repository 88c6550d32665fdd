/// <reference path="./css.d.ts" />
// `lost-reply/playground`: the simulator as a widget in the page.
import "./view/playground.css";
import type { Protocol } from "../language/protocol.ts";
import type { Schedule } from "../model/machine/schedule.ts";
import { type ProtocolChoice, protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import type { Trace } from "../trace/trace.ts";
import { Play } from "./play.ts";
import { mountPlayground, type PlaygroundProps } from "./view/mount.ts";

export type { PlaygroundProps };

export type PlaygroundWidget = (
  element: HTMLElement,
  props: PlaygroundProps,
  context: { id: string },
) => void;

/** A playground that offers these protocols after the built-in ones, or in place of a namesake. */
export function playgroundWith(extra: readonly Protocol[]): PlaygroundWidget {
  const protocols = [...protocolNames, ...extra].map(resolveProtocol);
  const byName = new Map(protocols.map((protocol) => [protocol.name, protocol]));
  return (element, props, { id }) => mountPlayground(element, byName, props, id);
}

/** Takes a schedule on databases in memory, for a widget of your own. */
export function simulate(protocol: ProtocolChoice, schedule: Schedule): Trace {
  return Play.of(resolveProtocol(protocol), schedule).trace;
}

const playground: PlaygroundWidget = playgroundWith([]);
export default playground;
