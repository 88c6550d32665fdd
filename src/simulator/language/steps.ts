// A protocol does no I/O. It yields what it needs, and a driver decides what happens.
import { checkOptionNames } from "../../common/check-input.ts";
import { messageOf, UsageError } from "../../common/errors.ts";
import { checkRequest, type Reply, type Request } from "./messages.ts";
import { isGenerator, isMistake, noteCaught, step } from "./mistakes.ts";
import type { RowOperation } from "./rows.ts";

type BoundaryNeed = { readonly kind: "boundary"; readonly boundary: number };
type StatementNeed = { readonly kind: "statement"; readonly operation: RowOperation };

export type Need =
  | BoundaryNeed
  | StatementNeed
  | { readonly kind: "begin"; readonly name: string }
  | { readonly kind: "commit" }
  | { readonly kind: "call"; readonly request: Request; readonly boundary?: number }
  | { readonly kind: "answer"; readonly reply: Reply }
  | { readonly kind: "now" }
  | { readonly kind: "fresh-id" };

export type Steps<T> = Generator<Need, T, unknown>;

/** The body of a transaction: only row operations, with no call and no other step. */
export type Statements<T> = Generator<StatementNeed, T, unknown>;

/** What `transaction` throws when the database reports an error. */
export class TransactionFailed extends Error {
  override name = "TransactionFailed";
}

/**
 * All of the body's statements take effect together, or none does. If this throws, the protocol
 * cannot know which: the database's reply to the commit may have been lost.
 */
export const transaction = step(function* <T>(name: string, body: () => Statements<T>): Steps<T> {
  if (typeof name !== "string" || typeof body !== "function") throw noteCaught(badTransaction());
  yield { kind: "begin", name };
  const statements = inBody(body);
  if (!isGenerator(statements)) throw noteCaught(badTransaction());
  // Not yield*, which would let the body catch a failure and go on in a transaction that is over.
  let next = inBody(() => statements.next());
  while (!next.done) {
    const result: unknown = yield next.value;
    next = inBody(() => statements.next(result));
  }
  yield { kind: "commit" };
  return next.value;
});

function inBody<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isMistake(error)) throw noteCaught(error);
    const mistake = new UsageError(
      `A transaction's body threw "${messageOf(error)}". That is no way to roll back: check first, ` +
        "and return a value.",
    );
    // The stack of the protocol's own error has the line.
    throw noteCaught(Object.assign(mistake, { stack: Object(error).stack }));
  }
}

function badTransaction(): UsageError {
  return new UsageError(
    'Write transaction("name", function* () { … }), or transaction("name", () => table.get(…)).',
  );
}

/** Sends a request and waits. The boundary, if named, lies after the effect and before the reply. */
export const call = step((request: Request, options: { boundary?: number } = {}): Steps<Reply> => {
  checkRequest(request);
  checkOptionNames(options, ["boundary"]);
  return ask({ kind: "call", request, ...options });
});

/** A moment at which `run` can be told to interrupt the sender. */
export const boundary = step((n: number): Steps<void> => ask({ kind: "boundary", boundary: n }));

/** Replies now and lets the handler work on, as a service that only accepts work does. */
export const answer = step((reply: Reply): Steps<void> => ask({ kind: "answer", reply }));

/** The time in whole seconds. */
export const now = step((): Steps<number> => ask({ kind: "now" }));

/** An id that no worker has been given before, across crashes too. Like UUIDs, ids have no order. */
export const freshId = step((): Steps<string> => ask({ kind: "fresh-id" }));

function* ask<T>(need: Need): Steps<T> {
  return (yield need) as T;
}
