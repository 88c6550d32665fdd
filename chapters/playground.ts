// Every widget of the report comes from this module, so that the page holds the simulator once.
import type { WidgetMount } from "lost-reply/notebook";
import { type PlaygroundProps, playgroundWith, type TraceProps } from "lost-reply/playground";
import { scorecardProtocols } from "lost-reply/simulator";
import { experiments } from "./experiments/index.ts";
import { mountDemo } from "./support/demo/mount.ts";
import { descriptions } from "./support/descriptions.ts";

const playground = playgroundWith([...scorecardProtocols, ...experiments], descriptions);

const mount: WidgetMount<PlaygroundProps | TraceProps | { demo: true }> = (
  element,
  props,
  context,
) => ("demo" in props ? mountDemo(element) : playground(element, props, context));
export default mount;
