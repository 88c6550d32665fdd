// A child process's end of the channel.
import { type BirpcReturn, createBirpc } from "birpc";
import { messageOf, UsageError } from "../../../common/errors.ts";

/** A child's last message when something has gone wrong in it. */
export interface Failure {
  readonly failure: string;
  readonly isUsage: boolean;
}

/** Offers functions to the parent, and gives the parent's. An orphan ends at once. */
export function connectToParent<Parent extends object, Own extends object>(
  functions: Own,
): BirpcReturn<Parent, Own> {
  process.on("disconnect", () => process.exit(1));
  process.on("uncaughtException", reportFailure);
  return createBirpc<Parent, Own>(functions, {
    // Sending fails only when the parent is gone, which `disconnect` deals with.
    post: (message) => process.send?.(message, () => {}),
    on: (listener) => process.on("message", listener),
    timeout: -1,
    onFunctionError: reportFailure,
  });
}

export function reportFailure(error: unknown): true {
  const failure = messageOf(error);
  const message: Failure = { failure, isUsage: error instanceof UsageError };
  process.send?.(message, () => process.exit(1));
  return true;
}
