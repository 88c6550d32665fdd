// The entry point of lost-reply-probe.mjs, which is the probe as one file.
import { Command } from "commander";
import { reportFailure } from "./failure.ts";
import { failOnLostOutput } from "./output.ts";
import { defineProbeCommand } from "./probe-command.ts";

const program = new Command("lost-reply-probe").exitOverride();
defineProbeCommand(program);
failOnLostOutput();
await program.parseAsync().catch(reportFailure);
