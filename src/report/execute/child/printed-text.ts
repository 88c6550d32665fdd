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

/** Takes out colours and stack frames, which depend on the terminal and the machine. */
export function withoutTerminalNoise(text: string): string {
  return stripVTControlCharacters(text).replace(stackFrame, "");
}
