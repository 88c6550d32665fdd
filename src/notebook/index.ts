/// <reference types="node" preserve="true" />
export { file, region } from "./files.ts";
export * from "./portable.ts";
export { type WidgetOptions, widget } from "./widget.ts";
