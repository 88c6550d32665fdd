import { CommanderError } from "commander";
import { ChapterError, describeFailure } from "../report/base/problem.ts";
import { hidePassword } from "../report/execute/hide-password.ts";
import { Interrupted } from "./interrupt.ts";
import { endProgress } from "./output.ts";

/** Prints why a command failed, and sets the exit code. Only a fault of ours shows a stack. */
export function reportFailure(error: unknown): void {
  endProgress();
  if (error instanceof CommanderError) {
    // Commander has printed its message.
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof Interrupted) {
    console.error(error.message);
    process.exitCode = error.exitCode;
  } else if (error instanceof Error && error.name === "SearchLimitError") {
    console.error(error.message);
    process.exitCode = 3;
  } else if (error instanceof Error && (error.name === "UsageError" || "syscall" in error)) {
    console.error(withoutPasswords(error.message));
    process.exitCode = 2;
  } else {
    console.error(error instanceof ChapterError ? describeFailure(error) : error);
    process.exitCode = 1;
  }
}

/** A usage error quotes the argument, which may be a URL with a password. */
export function withoutPasswords(message: string): string {
  return process.argv.reduce(
    (rest, word) => hidePassword(rest, /\w+:\/\/.*/.exec(word)?.[0]),
    message,
  );
}
