import { InvalidArgumentError } from "commander";

/** The end of a command's help. */
export function example(...commands: string[]): string {
  return ["\nExample:", ...commands.map((words) => `  lost-reply ${words}`)].join("\n");
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError(`"${text}" is not a whole number.`);
  return Number(text);
}
