// The few marks that a sequence diagram is made of. No ids, so any number can share a page.
import { textWidth } from "../../../common/text-width.ts";

const COLOURS = {
  ink: "currentColor",
  muted: "var(--muted,#666)",
  paper: "var(--paper,#fff)",
  blue: "var(--blue,#0072b2)",
  green: "var(--green,#009e73)",
  vermillion: "var(--vermillion,#d55e00)",
  orange: "var(--orange,#e69f00)",
};
export type Colour = keyof typeof COLOURS;

export interface TextStyle {
  readonly anchor?: "middle" | "end";
  readonly muted?: boolean;
  readonly bold?: boolean;
}

const FONT_SIZE = 13;
/** A phone would shrink the text of a wider diagram too far, so the page lets that one scroll. */
const PHONE_WIDTH = 440;
const LEAST_SCALE = 0.63;

export function labelWidth(text: string): number {
  return textWidth(text, FONT_SIZE);
}

export class Canvas {
  /** Text has a halo in the colour of the paper, which would show on a tint. */
  isOnBand = false;
  private readonly bands: string[] = [];
  private readonly lifelines: string[] = [];
  private readonly gaps: string[] = [];
  private readonly lines: string[] = [];
  private readonly marks: string[] = [];
  private readonly texts: string[] = [];

  lifeline(x: number, from: number, to: number): void {
    this.lifelines.push(`M${x} ${from}V${to}`);
  }

  line(path: string, dashed = false): void {
    this.lines.push(`<path d="${path}"${dashed ? ' stroke-dasharray="5 4"' : ""}/>`);
  }

  /** Interrupts a lifeline, so that a label can cross it. */
  gap(x: number, y: number): void {
    this.gaps.push(`M${x} ${y - 8}v16`);
  }

  arrowhead(x: number, y: number, direction: 1 | -1): void {
    this.marks.push(`<path d="M${x} ${y}l${-9 * direction} -4v8z"/>`);
  }

  cross(x: number, y: number): void {
    const path = `M${x - 6} ${y - 6}l12 12m0 -12l-12 12`;
    this.marks.push(`<path d="${path}" stroke="currentColor" stroke-width="2.5"/>`);
  }

  square(x: number, y: number, filled: boolean): void {
    const paint = filled ? "" : ` fill="${COLOURS.paper}" stroke="currentColor"`;
    this.marks.push(`<rect x="${x - 5}" y="${y - 5}" width="10" height="10"${paint}/>`);
  }

  bar(x: number, y: number): void {
    this.marks.push(`<rect x="${x - 12}" y="${y - 2}" width="24" height="5"/>`);
  }

  hourglass(x: number, y: number): void {
    const paint = `fill="${COLOURS.orange}" stroke="currentColor" stroke-linejoin="round"`;
    this.marks.push(`<path d="M${x - 6} ${y - 8}h12l-12 16h12z" ${paint}/>`);
  }

  /** A tint behind everything else, across the whole drawing. */
  band(top: number, height: number, width: number, colour: Colour): void {
    const paint = `fill="${COLOURS[colour]}" fill-opacity=".14"`;
    this.bands.push(`<rect y="${top}" width="${width}" height="${height}" rx="4" ${paint}/>`);
  }

  ring(x: number, y: number, radius: number): void {
    const paint = `fill="${COLOURS.paper}" stroke="currentColor"`;
    this.marks.push(`<circle cx="${x}" cy="${y}" r="${radius}" ${paint}/>`);
  }

  /** Centred text on a tint, so that the colour is never the only thing that carries the meaning. */
  chip(x: number, y: number, width: number, colour: Colour, text: string): void {
    const box = `x="${x - width / 2}" y="${y - 10}" width="${width}" height="20" rx="5"`;
    const paint = `fill="${COLOURS[colour]}" fill-opacity=".2" stroke="${COLOURS[colour]}"`;
    this.marks.push(`<rect ${box} ${paint}/>`);
    const style = 'text-anchor="middle" font-weight="600" stroke="none"';
    this.texts.push(`<text x="${x}" y="${y + 4.5}" ${style}>${escapeXml(text)}</text>`);
  }

  /** `y` is the middle of the line of text. */
  text(x: number, y: number, text: string, { anchor, muted, bold }: TextStyle = {}): void {
    const style =
      (this.isOnBand ? ' stroke="none"' : "") +
      (anchor ? ` text-anchor="${anchor}"` : "") +
      (muted ? ` fill="${COLOURS.muted}"` : "") +
      (bold ? ' font-weight="600"' : "");
    this.texts.push(`<text x="${x}" y="${y + 4.5}"${style}>${escapeXml(text)}</text>`);
  }

  toSvg(width: number, height: number, label: string): string {
    const halo = `stroke="${COLOURS.paper}" stroke-width="4" stroke-linejoin="round" paint-order="stroke"`;
    const least = width > PHONE_WIDTH ? `;--least-width:${Math.ceil(width * LEAST_SCALE)}px` : "";
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${escapeXml(label)}"`,
      ` viewBox="0 0 ${width} ${height}" width="${Math.round(width * 1.2)}" fill="currentColor"`,
      ` font-size="${FONT_SIZE}" style="font-family:var(--font-sans,sans-serif)${least}">`,
      this.bands.join(""),
      `<path d="${this.lifelines.join("")}" stroke="${COLOURS.muted}"/>`,
      `<path d="${this.gaps.join("")}" stroke="${COLOURS.paper}" stroke-width="3"/>`,
      `<g fill="none" stroke="currentColor" stroke-width="1.4">${this.lines.join("")}</g>`,
      this.marks.join(""),
      `<g ${halo}>${this.texts.join("")}</g></svg>`,
    ].join("");
  }
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
