import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { UsageError } from "../common/usage-error.ts";
import { DEFAULT_TIMEOUT_SECONDS, type ProbeOptions } from "../probe/options.ts";
import { interruptSignal } from "./interrupt.ts";
import { endProgress, showProgress } from "./progress.ts";

const HELP = `
The probe causes real effects: point it at a test database. {key} in --url, --data
or --header stands for the idempotency key. Without it, the key is sent as the
Idempotency-Key header. A client gets LOST_REPLY_URL and LOST_REPLY_INTENT, and
claims success by exiting with 0.

Examples:
  lost-reply probe --url http://127.0.0.1:3000/charges --data '{"amount":5}' \\
    --count 'psql -Atc "select count(*) from charges"'
  lost-reply probe --client 'node pay.js'

Exit codes: 0 no violation seen; 1 a violation; 2 the subject cannot be measured.`;

export function addProbeCommand(program: Command): void {
  const another = (line: string, earlier: string[] = []): string[] => [...earlier, line];
  program
    .command("probe")
    .description("lose replies on purpose, to test your own HTTP endpoint or client")
    .option("--url <url>", "the endpoint, on this machine")
    .option("--count <command>", "prints the number of effects so far")
    .option("--server <command>", "starts the endpoint on PORT, which is {port} in --url")
    .option("-d, --data <body>", "the request's body, or @file")
    .option("-H, --header <line>", 'a header, as "Name: value"; may be repeated', another)
    .option("-X, --method <name>", "the request's method (default: POST)")
    .option("--other-data <body>", "another valid body, to send under a used key")
    .option("--other-header <line>", "another tenant's credentials; may be repeated", another)
    .option("--client <command>", "the sender to test")
    .option("--only <trial>", "run this trial alone, after the clean one")
    .option(
      "--timeout <seconds>",
      `how long to wait for a final answer (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      Number,
    )
    .option("--json", "print the result as JSON")
    .configureOutput({ outputError: (text, write) => write(withoutValue(text)) })
    .addHelpText("after", HELP)
    .action(probeCommand);
}

async function probeCommand({ json, ...flags }: ProbeOptions & { json?: boolean }): Promise<void> {
  const { describeResult, probe } = await import("../probe/index.ts");
  const result = await probe({
    ...flags,
    data: bodyOf(flags.data, "--data"),
    otherData: bodyOf(flags.otherData, "--other-data"),
    signal: interruptSignal(),
    onProgress: showProgress,
  });
  endProgress();
  console.log(json ? JSON.stringify(result, null, 2) : describeResult(result));
  process.exitCode = result.verdict === "violation" ? 1 : 0;
}

function bodyOf(given: string | undefined, flag: string): string | undefined {
  if (!given?.startsWith("@")) return given;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(given.slice(1)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`The file that ${flag} names cannot be read as UTF-8 text (${code}).`);
  }
}

/** An unknown option is quoted with its value, as in --heder=… or -uname:password. */
function withoutValue(message: string): string {
  return message.replace(/(unknown option '(?:--[\w-]*|-.)).*'/s, "$1'");
}
