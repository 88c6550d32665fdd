import { Command } from "commander";
import { packageName, packageVersion } from "../common/package-info.ts";
import { reportFailure, withoutPasswords } from "./failure.ts";
import { failOnLostOutput } from "./output.ts";
import { defineProbeCommand } from "./probe-command.ts";
import { addReportCommands } from "./report/commands.ts";
import { addSimulatorCommands } from "./simulator/commands.ts";

const program = new Command(packageName)
  .description("Build and verify reports whose numbers come from running their own code.")
  .version(packageVersion)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .showHelpAfterError("(add --help for the options and an example)")
  .addHelpText(
    "after",
    `
Examples:
  lost-reply build                   run the chapters, write build/index.html
  lost-reply verify                  rerun them, compare with that report
  lost-reply watch                   preview the report while you write
  lost-reply init                    start a report of your own
  lost-reply run mark-first --cut 1  lose a part at boundary 1
  lost-reply explore outbox-dedup    search for schedules that break it
  lost-reply serve --port 8080       try the warehouse with curl
  lost-reply probe --client ./pay    lose the replies of your own code

Exit codes: 0 success; 1 a chapter failed, a result differs or a violation was
found; 2 wrong usage; 3 no answer: a search stopped at its limit, a probe is
unresolved, or verify could not confirm the whole file.`,
  );

addReportCommands(program);
addSimulatorCommands(program);
defineProbeCommand(program.command("probe"));
failOnLostOutput();
await program.parseAsync().catch(reportFailure);
