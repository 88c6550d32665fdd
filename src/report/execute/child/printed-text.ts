import { stripVTControlCharacters } from "node:util";

// A frame names a module or a file, which tells it from a printed line such as "at 10:30:00".
const framePlace = String.raw`(?:(?:file|node|data|wasm):|/|[A-Za-z]:\\|eval at |evalmachine\.|<anonymous>)`;
const frameForms = [
  String.raw`at (?:async |.* \()?${framePlace}.*:\d+:\d+\)?`,
  String.raw`at .* \(<anonymous>\)`,
  String.raw`at async Promise\.\w+ \(index \d+\)`,
  String.raw`\.\.\. \d+ lines matching .*`,
];
const stackFrame = new RegExp(String.raw`\n {4,}(?:${frameForms.join("|")})(?=( \{|,)?$)`, "gm");

const escapeCode = "\u001b\\[";
const beforeErasedLine = new RegExp(`^.*${escapeCode}2K`, "s");
const toLineStart = new RegExp(`\r|${escapeCode}[01]?G`);
const eraseToEnd = new RegExp(`${escapeCode}0?K`);

/** The text as a terminal would leave it, without colours and stack frames. */
export function withoutTerminalNoise(text: string): string {
  return text.split("\n").map(lastStateOf).join("\n").replace(stackFrame, "");
}

/** A progress bar goes back to the start of its line, and writes over it. */
function lastStateOf(line: string): string {
  const writes = line.replace(beforeErasedLine, "").split(toLineStart);
  return writes.reduce((shown, write) => {
    const text = stripVTControlCharacters(write);
    return eraseToEnd.test(write) ? text : text + shown.slice(text.length);
  }, "");
}
