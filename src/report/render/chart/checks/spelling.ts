// Vega-Lite ignores a name that it does not know, so the chart would not be what the author meant.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { checkChoice, checkOptionNames } from "../../../../common/check-input.ts";
import { isRecord, type Json } from "../../../../notebook/values/encode.ts";
import type { Spec } from "../vega/spec.ts";

interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  type?: string | string[];
  const?: Json;
  enum?: Json[];
  items?: Schema | Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  definitions?: Record<string, Schema>;
}

const schemaPath = createRequire(import.meta.url).resolve("vega-lite/vega-lite-schema.json");
// Only the schema's descriptions need UTF-8, and this encoding is a third faster to read.
const root: Schema = JSON.parse(readFileSync(schemaPath, "latin1"));

/** Vega-Lite takes more than its schema lists for these, such as any combination of time units. */
const freeText = /^(type|timeUnit|unit|scheme|name|cursor|.*[fF]ontWeight)$/;

const marks = formsOf({ $ref: "AnyMark" }).flatMap((form) => form.enum ?? form.const ?? []);
const topLevel = formsOf(root);
const topNames = topLevel.flatMap(({ properties = {} }) => Object.keys(properties));
const checkedParts = /^(config|encoding|facet|mark|projection|resolve|title|transform|view)$/;

/**
 * Checks the names in a specification against Vega-Lite's schema. This is not full validation: a
 * name passes if any variant of its object has it.
 */
export function checkSpelling(spec: Spec): void {
  checkOptionNames(spec, [...new Set(topNames), "selection"], "property");
  const type = String(isRecord(spec.mark) ? spec.mark.type : spec.mark);
  if (spec.mark) checkChoice("mark", type, marks as string[]);
  for (const [name, value] of Object.entries(spec)) {
    if (checkedParts.test(name)) check(value, propertyOf(topLevel, name), [name]);
    if (/^(layer|[hv]?concat|spec)$/.test(name))
      [value].flat().filter(isRecord).forEach(checkSpelling);
  }
}

function check(value: Json, schemas: Schema[], path: string[]): void {
  const type = Array.isArray(value) ? "array" : typeof value;
  const forms = schemas
    .flatMap(formsOf)
    .filter((form) => [form.type ?? type].flat().includes(type));
  if (forms.length === 0 || forms.some((form) => !form.type)) return;
  if (Array.isArray(value)) {
    const items = forms.flatMap((form) => form.items ?? {});
    for (const item of value) check(item, items, path);
  } else if (isRecord(value)) {
    if (forms.every((form) => form.additionalProperties === false)) {
      const names = new Set(forms.flatMap((form) => Object.keys(form.properties ?? {})));
      // Vega-Lite still reads this older name.
      if (names.has("param")) names.add("selection");
      checkOptionNames(value, [...names], `${path.join(".")} property`);
    }
    for (const [key, inner] of Object.entries(value)) {
      check(inner, propertyOf(forms, key), [...path, key]);
    }
  } else if (typeof value === "string" && !freeText.test(path.at(-1) ?? "")) {
    const choices = forms.flatMap((form) => form.enum ?? form.const);
    if (choices.includes(undefined)) return;
    checkChoice(`${path.join(".")} value`, value, [...new Set(choices.map(String))]);
  }
}

function formsOf(schema: Schema): Schema[] {
  const name = schema.$ref?.split("/").at(-1);
  if (name !== undefined) return formsOf(root.definitions?.[name] ?? {});
  return schema.anyOf?.flatMap(formsOf) ?? [schema];
}

function propertyOf(forms: Schema[], key: string): Schema[] {
  return forms.flatMap(({ properties = {}, additionalProperties: other = true }) => {
    const schema = Object.hasOwn(properties, key) ? properties[key] : other;
    return schema === true ? {} : schema || [];
  });
}
