import type { Config } from "vega-lite";
import { textWidth } from "../../../../common/text-width.ts";

export const ink = "var(--ink)";
const [muted, rule] = ["var(--muted)", "var(--rule)"];
const labels = { labelColor: ink, labelFontSize: 14 };
const titles = { titleColor: muted, titleFontSize: 14, titleFontWeight: 400 } as const;

/** The page's colours, then twelve that suit light and dark mode, then widely spaced hues. */
const categories = [
  ..."blue orange green vermillion purple sky yellow muted"
    .split(" ")
    .map((name) => `var(--${name})`),
  ..."#7b5cd6 #9c6644 #8db600 #d6204b #d13fd1 #0b8a92 #f59c8a #7d7a12 #b3a2f0 #6fd6a8 #4059d8 #c9b280".split(
    " ",
  ),
  ...Array.from({ length: 80 }, (_, i) => `hsl(${(i * 137) % 360}, 60%, ${40 + (i % 3) * 12}%)`),
];

export const defaultSize = { width: 420, height: 220, step: 24 } as const;

/** Defaults that follow the page into dark mode and print. A chart's own `config` wins. */
export const chartTheme: Config = {
  background: "transparent",
  font: "var(--font-sans)",
  // The figure is named as a whole; a label on every mark would only repeat the data.
  aria: false,
  view: {
    stroke: null,
    continuousWidth: defaultSize.width,
    continuousHeight: defaultSize.height,
    step: defaultSize.step,
  },
  mark: { color: "var(--blue)" },
  text: { color: ink, fontSize: 14 },
  rule: { color: muted },
  title: { color: ink, subtitleColor: muted, fontSize: 16, subtitleFontSize: 14, anchor: "start" },
  axis: {
    ...labels,
    ...titles,
    domainColor: muted,
    tickColor: muted,
    gridColor: rule,
    titlePadding: 10,
    labelSeparation: 4,
  },
  axisXDiscrete: { labelAngle: 0 },
  legend: {
    ...labels,
    ...titles,
    orient: "top",
    symbolBaseFillColor: muted,
    symbolBaseStrokeColor: muted,
    labelLimit: 240,
    labelSeparation: 4,
    layout: { top: { direction: "vertical" } },
  } as object,
  header: { ...labels, ...titles },
  range: { category: categories },
};

export interface TextStyle {
  font?: string;
  fontSize?: number;
  fontWeight?: string | number;
  /** Vega cuts a longer text short. */
  limit?: number;
}

/** Without a canvas, Vega would take every letter to be as wide as an "M". */
export function measureText(style: TextStyle, value: unknown): number {
  const { font = "", fontSize = 11, fontWeight, limit } = style;
  const text = String(value ?? "").trim();
  const isBold = /^bold/.test(String(fontWeight)) || Number(fontWeight) > 500;
  let width = textWidth(text, fontSize, isBold);
  if (/mono/i.test(font)) width = Math.max(width, text.length * 0.6 * fontSize);
  // Most other fonts are wider than ours.
  else if (font !== chartTheme.font) width *= 1.2;
  return Math.min(Math.ceil(width), limit || Infinity);
}
