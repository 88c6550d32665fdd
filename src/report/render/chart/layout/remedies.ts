import type { Config } from "vega-lite";
import type { Spec } from "../vega/spec.ts";
import type { Measures } from "./measures.ts";
import { wrapPanels } from "./rewrite.ts";
import { defaultSize } from "./theme.ts";

/** A phone shrinks a chart of this width to about 60%, and its labels to 8.5 px. */
export const maxWidth = 520;

const goodPanelWidth = 150;
const leastPanelWidth = 110;
const leastStep = 16;
/** A legend's symbol, and the space around it. */
const legendEntryPadding = 30;

export interface Layout {
  spec: Spec;
  config: Config;
}

/** A change to the layout, if the chart has the fault that it mends. */
type Remedy = (measures: Measures, layout: Layout) => Partial<Layout> | undefined;

const wrapLegends: Remedy = ({ legends }) => {
  const fitting = legends
    .filter(
      ({ left, width, widestLabel }) =>
        left + width > maxWidth && width > 2 * widestLabel + legendEntryPadding,
    )
    .map(({ left, widestLabel }) => (maxWidth - left) / (widestLabel + legendEntryPadding));
  if (fitting.length === 0) return undefined;
  return { config: { legend: { columns: Math.max(1, Math.floor(Math.min(...fitting))) } } };
};

/** Wraps the panels that would be too wide, even if each could be narrowed to `narrowest`. */
const wrap =
  (narrowest: number): Remedy =>
  ({ width, panels, stretch }, { spec }) => {
    const margins = width - panels.count * (panels.width + panels.gap);
    const each = Math.max(Math.min(panels.width, narrowest), panels.width * stretch.headers);
    const most = Math.max(1, Math.floor((maxWidth - margins) / (each + panels.gap)));
    if (most >= panels.count) return undefined;
    const wrapped = wrapPanels(spec, Math.ceil(panels.count / Math.ceil(panels.count / most)));
    return wrapped && { spec: wrapped };
  };

const narrow: Remedy = (measures, { config }) => {
  const { width, panels, stretch } = measures;
  if (width <= maxWidth) return undefined;
  const factor = Math.min(1, Math.max(roomToStretch(measures), stretch.headers));
  const continuousWidth = Math.max(leastPanelWidth, Math.floor(defaultSize.width * factor));
  const continuousHeight =
    panels.count > 1
      ? Math.min(defaultSize.height, Math.round(continuousWidth * 0.5 + 50))
      : defaultSize.height;
  const step = Math.max(leastStep, Math.floor(stepOf(config) * factor));
  return { config: { view: { continuousWidth, continuousHeight, discreteWidth: { step } } } };
};

const widenSteps: Remedy = (measures, { config }) => {
  const room = roomToStretch(measures);
  const factor = Math.max(...Object.values(measures.stretch).filter((each) => each <= room));
  // Labels that almost touch look like one phrase.
  return factor > 1 ? widerSteps(config, Math.min(room, factor * 1.1)) : undefined;
};

const slant: Remedy = ({ stretch }) =>
  stretch.xLabels > 1 ? { config: { axisXDiscrete: { labelAngle: -45 } } } : undefined;

const standUp: Remedy = ({ stretch }) =>
  stretch.xLabels > 1 ? { config: { axisXDiscrete: { labelAngle: -90 } } } : undefined;

/** Where the author has fixed the angle, scrolling is better than hiding labels. */
const widenPastThePage: Remedy = ({ stretch }, { config }) => {
  const factor = Math.max(stretch.xLabels, stretch.headers);
  return factor > 1 ? widerSteps(config, factor) : undefined;
};

/** The author has fixed a size that cannot hold every label. */
const hideSomeLabels: Remedy = ({ stretch, hasCrowdedYLabels, panels }) => {
  if (stretch.xLabels <= 1 && stretch.headers <= 1 && !hasCrowdedYLabels) return undefined;
  const limit = stretch.headers > 1 ? Math.floor(panels.width + panels.gap - 6) : 0;
  const axisDiscrete = { labelOverlap: "greedy", labelSeparation: 1 } as const;
  return {
    config: { axisDiscrete, axisX: { titleLimit: limit }, headerColumn: { labelLimit: limit } },
  };
};

/** The smallest change comes first. They change only defaults, so an author's setting wins. */
export const remedies: readonly Remedy[] = [
  wrapLegends,
  wrap(goodPanelWidth),
  narrow,
  wrap(Infinity),
  widenSteps,
  slant,
  standUp,
  widenPastThePage,
  hideSomeLabels,
];

/** The factor by which the plots may grow, or must shrink, for the chart to fill `maxWidth`. */
function roomToStretch({ width, panels }: Measures): number {
  return 1 + (maxWidth - width) / (panels.count * panels.width);
}

function stepOf({ view }: Config): number {
  return Object(view?.discreteWidth).step ?? defaultSize.step;
}

function widerSteps(config: Config, factor: number): Partial<Layout> {
  return { config: { view: { discreteWidth: { step: Math.ceil(stepOf(config) * factor) } } } };
}
