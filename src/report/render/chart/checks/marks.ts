// Checks each drawn row against the fields that its mark reads, and the scales that placed it.
import { splitAccessPath } from "vega";
import type { Scale, SceneItem, SceneMark } from "../vega/scene.ts";
import { objectsIn, type Spec } from "../vega/spec.ts";
import { usesInExpression, usesOf } from "./uses.ts";
import { checkField, refuse, valueAt } from "./values.ts";

const discreteScales = /^(band|point|ordinal)$/;
const position = /^[xy][2c]?$/;
const noType =
  'but the field has no "type". Write "quantitative" for amounts, or "ordinal" for evenly spaced categories.';

/** One property of a mark, such as its `x` or its `fill`, that comes from a field. */
interface Channel {
  property: string;
  path: string[];
  scale: Scale | undefined;
  /** The least and the greatest value that the scale can place, if it has such limits. */
  limits?: [number, number];
}

/** `untyped` has the fields of x and y for which the author has given no type. */
export function checkMark(definition: Spec, copies: SceneMark[], untyped: unknown[]): void {
  const { encode, sort } = Object(definition);
  const rows = copies.flatMap(({ items }) => items.map(({ datum }) => datum));
  for (const { path, need } of usesOf(sort?.field, "complete")) {
    if (path[0] === "datum") checkField(rows, { path: path.slice(1), need });
  }
  for (const [property, given] of Object.entries<Spec>(encode?.update ?? {})) {
    const rules = [given].flat();
    // Vega-Lite adds the test for invalid values itself. The author did not write it.
    const isConditional = rules.some(({ test }) => test && !String(test).startsWith("!isValid("));
    for (const { test, signal, field, scale } of rules) {
      const needOfText = /^(time|utc)?format\(/i.test(String(signal)) ? "numeric" : "complete";
      const need = property === "text" && !isConditional ? needOfText : "readable";
      for (const use of usesInExpression([test, signal], need)) checkField(rows, use);
      if (typeof field !== "string") continue;
      const path = splitAccessPath(field);
      if (isConditional) checkField(rows, { path, need: "readable" });
      for (const mark of copies) {
        const channel = { property, path, scale: scaleOf(mark, scale) };
        if (untyped.includes(field)) checkCategories(mark, channel, objectsIn(encode));
        checkChannel(mark, channel, isConditional);
      }
    }
  }
}

function checkChannel(mark: SceneMark, channel: Channel, isConditional: boolean): void {
  const { property, path, scale } = channel;
  const isByThisRule = (item: SceneItem): boolean =>
    !isUsable(item[property]) || item[property] === scale?.(valueAt(item.datum, path));
  const items = isConditional ? mark.items.filter(isByThisRule) : mark.items;
  const rows = items.map(({ datum }) => datum);
  checkField(rows, { path, need: isContinuous(scale) ? "numeric" : "complete" });
  // A scale of steps has no `clamp`: its first and last steps are open-ended.
  const mustFit = scale?.clamp?.() === false && !(position.test(property) && mark.clip);
  const limited = { ...channel, limits: mustFit ? limitsOf(scale) : undefined };
  for (const item of items) {
    const fault = faultOf(item, limited);
    if (fault) refuse(item.datum, path, fault);
  }
}

/** Without a type, numbers are categories. That suits only the base of a bar, or a cell. */
function checkCategories(mark: SceneMark, { property, path, scale }: Channel, rules: Spec[]): void {
  const row = mark.items[0]?.datum;
  const showsAmount = rules.some((rule) => isContinuous(scaleOf(mark, rule.scale)));
  const isMisread = scale?.type === "point" || (mark.marktype === "rect" && !showsAmount);
  if (!row || !position.test(property) || !isMisread) return;
  const isNumber = (value: unknown) => typeof value !== "boolean" && Number.isFinite(Number(value));
  if (scale?.domain().every(isNumber)) refuse(row, path, noType);
}

function faultOf(item: SceneItem, { property, path, scale, limits }: Channel): string | undefined {
  const [value, isPosition] = [valueAt(item.datum, path), position.test(property)];
  const isSlice = /Angle$/.test(property) && path[0]?.endsWith("_end");
  if (isSlice ? Number(value) < 0 : property === "size" && Number(item.size) < 0) {
    return "but a slice or a size cannot be negative. Draw bars instead.";
  }
  if (!scale && isPosition && !isUsable(value ?? undefined)) {
    return "because the map's projection has no place for it. Filter it out.";
  }
  // A gap is not drawn, so the scale need not reach it.
  if (!scale || value === null || item.defined === false) return undefined;
  const isBase = value === 0 && path[0]?.endsWith("_start");
  if (scale.type === "log" && !isUsable(scale(value))) {
    if (Number(value) > 0) return undefined;
    const remedy = isBase
      ? 'Bars and areas are stacked from zero: set "stack": null, or draw points.'
      : 'Use the scale type "symlog", or filter the row out.';
    return `which a log scale cannot show. ${remedy}`;
  }
  if (!isContinuous(scale) && !isUsable(scale(value))) {
    return 'which is not in the "domain" of its scale. Add it, or filter the row out.';
  }
  const isOutside = limits && (Number(value) < limits[0] || Number(value) > limits[1]);
  if (!isOutside) return undefined;
  const widen = isBase ? "Start the domain at zero" : "Widen the domain";
  const allow = isPosition ? 'the mark "clip": true' : 'the scale "clamp": true';
  return `which is outside the "domain" of its scale. ${widen}, or give ${allow}.`;
}

function scaleOf({ group }: SceneMark, name: unknown): Scale | undefined {
  return group.context?.scales[String(name)]?.value;
}

function isContinuous(scale: Scale | undefined): boolean {
  return scale !== undefined && !discreteScales.test(scale.type);
}

function isUsable(value: unknown): boolean {
  return typeof value === "number" ? Number.isFinite(value) : value !== undefined;
}

function limitsOf(scale: Scale): [number, number] {
  const domain = scale.domain().map(Number);
  const [low, high] = [Math.min(...domain), Math.max(...domain)];
  // Shares that are stacked may add up to a little more than 1.
  const slack = (high - low) * 1e-6;
  return [low - slack, high + slack];
}
