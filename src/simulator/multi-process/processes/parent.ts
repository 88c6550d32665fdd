// Runs in a child process, and talks to the parent. children.ts is the other end.
import { type BirpcReturn, createBirpc } from "birpc";
import { messageOf, UsageError } from "../../../common/errors.ts";

/** A child's last message when something has gone wrong in it. */
export interface Failure {
  readonly failure: string;
  readonly isUsage: boolean;
}

/** Lets each side call the other's functions. If the parent dies, this process exits. */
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
