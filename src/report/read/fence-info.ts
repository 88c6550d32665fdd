import { distance } from "fastest-levenshtein";
import { didYouMean } from "../../common/wording.ts";

export interface Fence {
  language: string;
  mode: "run" | "no-run" | "include" | "plain";
  hide: boolean;
  live: boolean;
  throws?: string;
  include?: string;
}

const settings = ["throws", "include"];
const anyFenceOptions = ["hide", "no-run", ...settings];
const optionPattern = /([^\s=]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”|(\S*)))?/g;

/** Reads what follows the backticks. Throws where a fence would not do what its author meant. */
export function parseFenceInfo(info: string): Fence {
  const [, written = "", rest = ""] = /^(\S*)(.*)$/s.exec(info.trim()) ?? [];
  const isTypeScript = /^(ts|typescript)$/i.test(written);
  const language = isTypeScript ? "ts" : written.toLowerCase();
  if (anyFenceOptions.includes(language.replace(/=.*/, ""))) {
    throw new Error(`A fence starts with its language. Did you mean "ts ${info.trim()}"?`);
  }
  const shownOnly = /\b(no-run|include)\b/.test(rest);
  if (!isTypeScript && !shownOnly && resemblesTypeScript(language)) {
    throw new Error(
      `A "${written}" fence would not run. Did you mean "ts"? To show it without running it, add "no-run".`,
    );
  }
  const options = parseOptions(rest, isTypeScript);
  const [throws, include] = [options.get("throws"), options.get("include")];
  const [hide, live] = [options.has("hide"), options.has("live")];
  let mode: Fence["mode"] = isTypeScript ? "run" : "plain";
  // JavaScript looks like a cell, so the page must say that it did not run.
  if (options.has("no-run") || /^([cm]?jsx?|javascript)$/.test(language)) mode = "no-run";
  if (include !== undefined) mode = "include";
  if (!isTypeScript && !shownOnly && (hide || throws !== undefined)) {
    throw new Error(`Only "ts" fences run, and this one is "${written}". Did you mean "ts"?`);
  }
  if (mode !== "run" && throws !== undefined) {
    throw new Error('"throws" needs a cell that runs; remove "no-run" or "include".');
  }
  if (live && (mode !== "run" || hide)) {
    throw new Error('A live cell runs and is shown; remove "hide", "no-run" or "include".');
  }
  return { language, mode, hide, live, throws, include };
}

function resemblesTypeScript(language: string): boolean {
  return (
    /^\W*([cm]?tsx?|typescript\w*)(\W|$)/.test(language) || distance(language, "typescript") <= 2
  );
}

function parseOptions(text: string, strict: boolean): Map<string, string> {
  const optionNames = strict ? [...anyFenceOptions, "live"] : anyFenceOptions;
  const options = new Map<string, string>();
  for (const [, written = "", quoted, ...others] of text.matchAll(optionPattern)) {
    const name = written.toLowerCase();
    const value = quoted?.replace(/\\(["\\])/g, "$1") ?? others.find((each) => each !== undefined);
    if (!optionNames.includes(name)) {
      // Other languages may carry options meant for other tools.
      const isNear = optionNames.some((known) => distance(name, known) <= known.length / 3);
      if (!strict && !isNear) continue;
      throw new Error(`Unknown fence option "${written}".${didYouMean(name, optionNames)}`);
    }
    if (options.has(name)) throw new Error(`The fence option "${name}" is given twice.`);
    if (!settings.includes(name) && value !== undefined)
      throw new Error(`"${name}" takes no value.`);
    if (settings.includes(name) && !value) throw new Error(`"${name}" needs a value: ${name}="…"`);
    options.set(name, value ?? "");
  }
  return options;
}
