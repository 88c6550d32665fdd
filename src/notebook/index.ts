/// <reference types="node" preserve="true" />
export { claim } from "./claim.ts";
export { chart, type FigureOptions, figure, type WidgetOptions, widget } from "./figures.ts";
export { file, region } from "./files.ts";
export { type ListingOptions, listing } from "./listing.ts";
export { type MathText, math } from "./math.ts";
export type { Link, Placement, RichCell, Tone, WidgetMount } from "./outputs.ts";
export { type TableOptions, table } from "./table.ts";
export { atLeast, atMost, near } from "./values/bounds.ts";
