import { addInitCommand } from "./init-command.ts";
import { addProbeCommand } from "./probe-command.ts";
import { runProgram } from "./program.ts";
import { addSimulatorCommands } from "./simulator/commands.ts";

await runProgram(addInitCommand, addSimulatorCommands, addProbeCommand);
