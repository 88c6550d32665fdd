// What `lost-reply/notebook` is in a live cell: everything that needs no Node.
export { claim } from "./claim.ts";
export { chart, type FigureOptions, figure } from "./figures.ts";
export { type ListingOptions, listing } from "./listing.ts";
export { type MathText, math } from "./math.ts";
export type { Link, Placement, RichCell, Tone, WidgetMount } from "./outputs.ts";
export { type TableOptions, table } from "./table.ts";
export { atLeast, atMost, near } from "./values/bounds.ts";
