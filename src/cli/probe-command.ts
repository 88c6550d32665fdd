import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { UsageError } from "../common/errors.ts";
import { DEFAULT_TIMEOUT_SECONDS, type ProbeOptions } from "../probe/options.ts";
import { interruptSignal } from "./interrupt.ts";
import { endProgress, showProgress } from "./output.ts";

const HELP = `
The probe causes real effects: point it at a test database. {key} in --url, --data
or --header stands for the idempotency key. Without it, the key is sent as the
Idempotency-Key header. A client gets LOST_REPLY_URL and LOST_REPLY_INTENT, and
claims success by exiting with 0. Code that the probe starts must take its
database's address from DATABASE_URL, or from {database} in its command.

Examples:
  lost-reply probe --url http://127.0.0.1:3000/charges --data '{"amount":5}' \\
    --count 'psql -Atc "select count(*) from charges"'
  lost-reply probe --client 'node pay.js' --reply '201 {"outcome":"reserved"}'

Exit codes: 0 no violation seen; 1 a violation; 2 wrong usage, or your code could
not be measured (the message says why); 3 unresolved, which is not a pass.`;

/** Makes `command` the probe. It is a subcommand of lost-reply, and also a program of its own. */
export function defineProbeCommand(command: Command): void {
  const another = (line: string, earlier: string[] = []): string[] => [...earlier, line];
  command
    .description("lose replies on purpose, to test your own HTTP endpoint or client")
    .option("--url <url>", "the endpoint, on this machine")
    .option("--count <command>", "prints the number of effects so far")
    .option("--server <command>", "starts the endpoint on PORT, which is {port} in --url")
    .option(
      "--database <url>",
      "stop your code at each answer of this database (default: a local DATABASE_URL)",
    )
    .option("--mcp <tool>", "call this MCP tool, with --data as its arguments")
    .option("-d, --data <body>", "the request's body, or @file; several are joined with &", another)
    .option("-H, --header <line>", 'a header, as "Name: value"; may be repeated', another)
    .option("-X, --method <name>", "the request's method (default: POST)")
    .option("--other-data <body>", "another valid body, to send under a used key", another)
    .option("--other-header <line>", "another tenant's credentials; may be repeated", another)
    .option("--client <command>", "the sender to test")
    .option("--reply <answer>", "what the probe answers a client, without --url (default: 200 {})")
    .option("--only <trial>", "run this trial alone, after the clean one")
    .option(
      "--timeout <seconds>",
      `how long to wait for a final answer or a retry (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      Number,
    )
    .option("--log <file>", "where to write your code's last output, if it cannot be measured")
    .option("--json", "print the result as JSON")
    .configureOutput({ outputError: (text, write) => write(reworded(text)) })
    .addHelpText("after", HELP)
    .action(probeCommand);
}

interface Flags extends Omit<ProbeOptions, "data" | "otherData"> {
  data?: string[];
  otherData?: string[];
  json?: boolean;
}

async function probeCommand({ json, ...flags }: Flags): Promise<void> {
  const { describeResult, probe } = await import("../probe/index.ts");
  const result = await probe({
    ...flags,
    data: flags.data?.map((part) => textOf(part, "--data")).join("&"),
    otherData: flags.otherData?.map((part) => textOf(part, "--other-data")).join("&"),
    signal: interruptSignal(),
    onProgress: showProgress,
  });
  endProgress();
  const columns = process.stdout.columns || undefined;
  console.log(json ? JSON.stringify(result, null, 2) : describeResult(result, { columns }));
  process.exitCode = { "no violation seen": 0, violation: 1, unresolved: 3 }[result.verdict];
}

function textOf(given: string, flag: string): string {
  if (!given.startsWith("@")) return given;
  try {
    const bytes = readFileSync(given === "@-" ? 0 : given.slice(1));
    // The line break that an editor adds would become part of a form's last value.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r?\n$/, "");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`The file that ${flag} names cannot be read as UTF-8 text (${code}).`);
  }
}

const STRAY_WORD =
  "too many arguments. The address goes after --url, and the body after --data. Put quotes around a value with spaces.";

/** Hides the value of an unknown option, which may be a secret: --heder=… or -uname:password. */
function reworded(message: string): string {
  return message
    .replace(/(unknown option '(?:--[\w-]*|-.)).*'/s, "$1'")
    .replace(/too many arguments.*/, STRAY_WORD);
}
