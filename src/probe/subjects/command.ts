import { messageOf } from "../../common/errors.ts";
import { startChild } from "../../common/processes/child.ts";
import { demand } from "../options.ts";

const MAX_STDOUT_CHARACTERS = 16_000;

/** How a command or a function ended. */
export interface Ending {
  readonly isSuccess: boolean;
  /** Fit to print, as in "exited with code 1". */
  readonly how: string;
  readonly result: string;
  /** All of its output. Never print this: see `cannotMeasure`. */
  readonly output: string;
}

/** Runs a shell command. `signal` kills it, with all that it started. `database` is a URL. */
export async function runCommand(
  command: string,
  variables: Record<string, string>,
  signal: AbortSignal,
  database = process.env.DATABASE_URL,
): Promise<Ending> {
  // Without this, curl and others would hand a loopback request to the user's proxy.
  const direct = ["127.0.0.1,localhost,::1", process.env.no_proxy ?? process.env.NO_PROXY];
  const noProxy = direct.includes("*") ? "*" : direct.filter(Boolean).join();
  demand(database || !command.includes("{database}"), "{database} in a command needs --database.");
  // As a variable, so that the shell never reads a password as code.
  const line = command.replace(/(["']?)\{database\}\1/g, () => '"$LOST_REPLY_DATABASE"');
  // With {database}, DATABASE_URL is left alone: it may name a second database.
  const name = line === command ? "DATABASE_URL" : "LOST_REPLY_DATABASE";
  const child = startChild(line, [], {
    shell: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...process.env,
      no_proxy: noProxy,
      NO_PROXY: noProxy,
      [name]: database,
      ...variables,
    },
  });
  let result = "";
  child.process.stdout?.setEncoding("utf8").on("data", (text) => {
    result = (result + text).slice(-MAX_STDOUT_CHARACTERS);
  });
  const kill = (): void => void child.kill();
  if (signal.aborted) kill();
  signal.addEventListener("abort", kill);
  const { code, signal: killedBy, stderr } = await child.ended;
  signal.removeEventListener("abort", kill);
  const hint = code === 127 ? " (command not found)" : "";
  const how = killedBy ? `was ended by ${killedBy}` : `exited with code ${code}${hint}`;
  return { isSuccess: code === 0, how, result, output: result + stderr };
}

export async function runFunction(work: () => unknown): Promise<Ending> {
  try {
    const value = await work();
    const result = ["string", "number", "bigint"].includes(typeof value) ? `${value}` : "";
    return { isSuccess: true, how: "returned", result, output: result };
  } catch (error) {
    return { isSuccess: false, how: "threw an error", result: "", output: messageOf(error) };
  }
}
