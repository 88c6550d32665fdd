import { checkOptionNames } from "../../../../common/check-input.ts";
import { didYouMean } from "../../../../common/wording.ts";
import { isRecord, type Json } from "../../../../notebook/values/encode.ts";
import { checkSpelling } from "./spelling.ts";

export type Spec = { [key: string]: Json };

const marks =
  "arc area bar boxplot circle errorband errorbar geoshape image line point rect rule square text tick trail".split(
    " ",
  );

const specKeys =
  `$schema align autosize background bounds center columns concat config data datasets
  description encoding facet hconcat height layer mark name padding params projection repeat resolve
  selection spacing spec title transform usermeta vconcat view width`.split(/\s+/);

const spellCheckedKeys = "config encoding facet mark projection resolve title transform view".split(
  " ",
);

/** A specification and all those inside it: its layers, its panels and theirs. */
export function partsOf(spec: Spec): Spec[] {
  const inner = ["layer", "concat", "hconcat", "vconcat", "spec"].flatMap((key) => spec[key] ?? []);
  return [spec, ...inner.filter(isRecord).flatMap(partsOf)];
}

/** Vega-Lite ignores a misspelt property, and fails on a misspelt mark without naming it. */
export function checkSpecNames(root: Spec): void {
  for (const spec of partsOf(root)) {
    checkOptionNames(spec, specKeys, "property");
    if (spec.data && !isRecord(spec.data)) {
      throw new Error('"data" must be an object, such as { values: rows }.');
    }
    const type = isRecord(spec.mark) ? spec.mark.type : spec.mark;
    if (spec.mark && !marks.includes(String(type))) {
      throw new Error(`Unknown mark "${type}".${didYouMean(String(type), marks)}`);
    }
    for (const name of spellCheckedKeys) checkSpelling(name, spec[name] ?? null);
  }
}
