import { splitAccessPath } from "vega";
import { type CompiledMark, marksIn, type Rule } from "../compiled.ts";
import type { Row, Scale, SceneItem, SceneMark } from "../scene.ts";
import { pathsIn } from "./expressions.ts";
import { FieldUse } from "./field-use.ts";
import { expressionUses } from "./step-uses.ts";

type Inspect = (mark: SceneMark) => void;

const discreteScales = ["band", "point", "ordinal"];
const position = /^[xy][2c]?$/;

/** Checks each drawn row against the fields that its mark uses, and the scales that placed it. */
export function markUses(compiled: CompiledMark, drawn: readonly SceneMark[]): FieldUse[] {
  return marksIn(compiled).flatMap((definition) => {
    // A mark is drawn once for each panel and each line.
    const copies = drawn.filter(({ name }) => name === definition.name);
    return inspectionsOf(definition).map(([use, inspect]) => {
      copies.forEach(inspect);
      return use;
    });
  });
}

function inspectionsOf({ encode, sort, clip }: CompiledMark): [FieldUse, Inspect][] {
  const plain = (use: FieldUse): [FieldUse, Inspect] => [
    use,
    ({ items }) => {
      for (const { datum } of items) use.see(datum);
    },
  ];
  const properties = Object.entries(encode?.update ?? {}).flatMap(([property, given]) => {
    const rules = [given].flat();
    // Vega-Lite adds this test for invalid values itself. The author did not write it.
    const isConditional = rules.some(({ test }) => test && !test.startsWith("!isValid("));
    return rules.flatMap((rule) => [
      ...signalUses(rule, property === "text" && !isConditional).map(plain),
      ...fieldInspection(rule, property, isConditional, Boolean(clip)),
    ]);
  });
  const sorts = [sort?.field ?? []].flat().map((field) => splitAccessPath(field));
  const order = sorts.filter(([first]) => first === "datum");
  return [
    ...properties,
    ...order.map((path) => plain(new FieldUse(path.slice(1), "in every row"))),
  ];
}

function signalUses({ test, signal }: Rule, isShown: boolean): FieldUse[] {
  if (isShown && signal) {
    const need = /^(time|utc)?format\(/i.test(signal) ? "a number" : "in every row";
    return pathsIn(signal).map((path) => new FieldUse(path, need));
  }
  return [test, signal].flatMap((expression) =>
    expression ? expressionUses("mark", expression) : [],
  );
}

function fieldInspection(
  { field, scale: scaleName = "" }: Rule,
  property: string,
  isConditional: boolean,
  isClipped: boolean,
): [FieldUse, Inspect][] {
  if (typeof field !== "string") return [];
  const use = new FieldUse(splitAccessPath(field), "in some row");
  const inspect: Inspect = ({ group, items }) => {
    const scale = group.context?.scales[scaleName]?.value;
    const isContinuous = scale && !discreteScales.includes(scale.type);
    const isPosition = position.test(property);
    // A scale of steps has no `clamp`: its first and last steps are open-ended.
    const mustFit = scale?.clamp?.() === false && !(isPosition && isClipped);
    for (const item of items) {
      const isByOtherRule =
        isConditional &&
        isUsable(item[property]) &&
        item[property] !== scale?.(use.valueIn(item.datum));
      if (isByOtherRule) use.see(item.datum);
      else {
        use.see(item.datum, isContinuous ? "a number" : "in every row");
        if (isNegativeAmount(property, item, use)) {
          use.refuse(item.datum, "but a slice or a size cannot be negative. Draw bars instead.");
        } else if (scale) {
          // A gap in a line is not drawn, so the scale need not reach it.
          if (item.defined !== false) checkPlace(use, item.datum, scale, { mustFit, isPosition });
        } else if (isPosition && !isUsable(use.valueIn(item.datum))) {
          use.refuse(
            item.datum,
            "because the map's projection has no place for it. Filter it out.",
          );
        }
      }
    }
  };
  return [[use, inspect]];
}

function checkPlace(
  use: FieldUse,
  row: Row,
  scale: Scale,
  { mustFit, isPosition }: { mustFit: boolean; isPosition: boolean },
): void {
  const value = use.valueIn(row);
  if (value === null || value === undefined) return;
  const isPlaced = isUsable(scale(value));
  const isBase = value === 0 && use.name.endsWith("_start");
  if (scale.type === "log" && !isPlaced) {
    if (Number(value) > 0) return;
    const remedy = isBase
      ? 'Bars and areas are stacked from zero: set "stack": null, or draw points.'
      : 'Use the scale type "symlog", or filter the row out.';
    use.refuse(row, `which a log scale cannot show. ${remedy}`);
  } else if (discreteScales.includes(scale.type) && !isPlaced) {
    use.refuse(row, 'which is not in the "domain" of its scale. Add it, or filter the row out.');
  } else if (mustFit && isOutside(Number(value), scale.domain().map(Number))) {
    const widen = isBase ? "Start the domain at zero" : "Widen the domain";
    const allow = isPosition ? 'the mark "clip": true' : 'the scale "clamp": true';
    use.refuse(row, `which is outside the "domain" of its scale. ${widen}, or give ${allow}.`);
  }
}

function isNegativeAmount(property: string, item: SceneItem, use: FieldUse): boolean {
  if (property === "size") return Number(item.size) < 0;
  return (
    /Angle$/.test(property) && use.name.endsWith("_end") && Number(use.valueIn(item.datum)) < 0
  );
}

function isUsable(value: unknown): boolean {
  return typeof value === "number" ? Number.isFinite(value) : value !== undefined;
}

function isOutside(value: number, domain: number[]): boolean {
  const [low, high] = [Math.min(...domain), Math.max(...domain)];
  // Shares that are stacked may add up to a little more than 1.
  const slack = (high - low) * 1e-6;
  return value < low - slack || value > high + slack;
}
