// Only the commands' names and help live here: the simulator loads when one of them runs.
import type { Command } from "commander";
import { example, wholeNumber } from "../arguments.ts";

const PROTOCOL_HELP = "a built-in protocol's name, or the path of a module that exports one";

export function addSimulatorCommands(program: Command): void {
  const run = program
    .command("run")
    .description("interrupt a protocol at a boundary, recover, and count the effects")
    .argument("<protocol>", PROTOCOL_HELP)
    .option("--cut <boundaries>", "where to stop each pass (default: each of 0 to 4)", numbers)
    .option("--interrupt <how>", "exception (default), or kill: SIGKILL to a real process")
    .option("--no-resubmit", "the caller does not submit the intent again after a crash")
    .addHelpText("after", example("run outbox-no-dedup --cut 2,3"))
    .action(async (protocol, flags) => (await import("./run.ts")).runCommand(protocol, flags));

  program
    .command("explore")
    .description("try every schedule, and show the shortest way to each violation")
    .argument("<protocol>", PROTOCOL_HELP)
    .option("--faults <names>", 'the faults to inject, or "none" (default: all)', faults)
    .option("--budget <n>", "the most faults in one schedule (default: 2)", wholeNumber)
    .option("--workers <n>", "the most senders that run at once (default: 2)", wholeNumber)
    .option("--isolation <level>", "read-committed (default) or serializable")
    .option("--max-states <n>", "stop past this many states (default: 500000)", wholeNumber)
    .option("--json", "print the verdict as JSON")
    .addHelpText("after", example("explore outbox-dedup --faults lost-reply,receipt-expiry"))
    .action(async (protocol, flags) =>
      (await import("./explore.ts")).exploreCommand(protocol, flags),
    );

  const replay = program
    .command("replay")
    .description("take the steps of a saved schedule on real databases")
    .argument("<protocol>", PROTOCOL_HELP)
    .argument("<schedule>", "a JSON file with a schedule, or with a verdict from explore --json")
    .addHelpText("after", example("replay outbox-dedup schedule.json"))
    .action(async (protocol, file, flags) =>
      (await import("./replay.ts")).replayCommand(protocol, file, flags),
    );

  program
    .command("serve")
    .description("run the warehouse as an HTTP service on loopback")
    .option("--port <n>", "the port (default: any free one)", wholeNumber)
    .option("--db <file>", "a SQLite file to create or go on with (default: a temporary one)")
    .option("--receipt-seconds <n>", "how long a receipt lives (default: 86400)", wholeNumber)
    .option("--no-dedup", "apply every request, even a repeat, and keep no receipts")
    .addHelpText("after", example("serve --port 8080 --receipt-seconds 60"))
    .action(async (flags) => (await import("./serve.ts")).serveCommand(flags));

  const soak = program
    .command("soak")
    .description("kill relays and the warehouse at work, then audit the databases")
    .option("--intents <n>", "reservations to make (default: 10000)", wholeNumber)
    .option("--relays <n>", "relay processes (default: 4)", wholeNumber)
    .option(
      "--kills <n>",
      "how often to kill a process that is at work (default: 200)",
      wholeNumber,
    )
    .option("--drop-percent <n>", "replies dropped after the commit (default: 5)", wholeNumber)
    .option("--seed <n>", "chooses the victims, moments and drops (default: 1)", wholeNumber)
    .option("--max-seconds <n>", "time limit for each protocol (default: 600)", wholeNumber)
    .addHelpText("after", example("soak --intents 1000 --kills 20"))
    .action(async (flags) => (await import("./soak.ts")).soakCommand(flags));

  for (const command of [run, replay])
    command.option("--store <name>", "sqlite (default), postgres or memory");
  for (const command of [run, replay, soak]) {
    command
      .option("--postgres-url <url>", "use this PostgreSQL server")
      .option("--runs <dir>", "keep the files in <dir>/cli", "runs")
      .option("--json", "print the result as JSON");
  }
}

function items(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

function faults(text: string, earlier: string[] = []): string[] {
  return text === "none" ? earlier : [...earlier, ...items(text)];
}

function numbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...items(text).map(wholeNumber)];
}
