// Runs a live cell in its worker. `workerScript` puts the cell before this code.
import { format } from "node-inspect-extracted";
import { messageOf } from "../../../common/errors.ts";
import type { Output } from "../../../notebook/outputs.ts";
import * as notebook from "../../../notebook/portable.ts";
import { namesFalseClaim, setSession } from "../../../notebook/session.ts";
import type { Outcome, Program } from "./program.ts";

/** More than this would make the page slow to show it. */
const maxCharacters = 500_000;

const { run, modules, throws } = Reflect.get(self, "live") as Program;
const loaded = new Map<string, unknown>([["lost-reply/notebook", notebook]]);
const outputs: Output[] = [];
let characters = 0;
let refuted: unknown;

function load(name: string): unknown {
  if (Object.hasOwn(modules, name) && !loaded.has(name)) loaded.set(name, modules[name]?.(load));
  if (!loaded.has(name)) throw new Error(`The page does not have the module "${name}".`);
  return loaded.get(name);
}

function emit(output: Output): void {
  characters += JSON.stringify(output).length;
  if (characters > maxCharacters) throw new Error("This cell shows too much, so it was stopped.");
  const last = outputs.at(-1);
  if (output.kind === "output" && last?.kind === "output") last.text += `\n${output.text}`;
  else outputs.push(output);
}

function finish(error?: unknown): void {
  const failure = { message: messageOf(error), stack: String(Object(error).stack) };
  const outcome: Outcome = { outputs, error: error === undefined ? undefined : failure };
  self.postMessage(JSON.stringify(outcome));
}

async function runCell(): Promise<void> {
  try {
    await run(load, {});
    if (refuted) throw refuted;
  } catch (error) {
    const message = messageOf(error);
    if (throws === undefined || !message.includes(throws)) throw error ?? String(error);
    const text = error instanceof Error ? `${error.name}: ${message}` : message;
    outputs.push({ kind: "thrown", text });
  }
}

setSession({
  chaptersDir: "",
  emit,
  track() {},
  expectsFalseClaim: () => namesFalseClaim(throws),
  refute(error) {
    refuted ??= error;
  },
});
for (const name of Object.keys(console)) {
  Reflect.set(console, name, () => {
    throw new Error(`A live cell has no console.${name}(). Use console.log() or table().`);
  });
}
for (const name of ["log", "info", "debug", "warn", "error"] as const) {
  console[name] = (...values) => emit({ kind: "output", text: format(...values) });
}
console.assert = (condition, ...words) => {
  if (!condition) throw new Error(`This console.assert() failed. ${format(...words)}`);
};
self.onunhandledrejection = ({ reason }) => finish(reason);

export function start(simulator: object): void {
  loaded.set("lost-reply/simulator", simulator);
  runCell().then(() => finish(), finish);
}
