// A protocol does no I/O. It yields what it needs, and a driver decides what happens.
import { checkOptionNames } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { checkRequest, type Reply, type Request } from "./messages.ts";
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

/** What `transaction` throws when the database has rolled it back. */
export class TransactionFailed extends Error {
  override name = "TransactionFailed";
}

/** All of the body's statements take effect together, or none does and this throws. */
export function* transaction<T>(name: string, body: () => Statements<T>): Steps<T> {
  if (typeof name !== "string" || typeof body !== "function") throw badTransaction();
  yield { kind: "begin", name };
  const statements = body();
  if (!isGenerator(statements)) throw badTransaction();
  // Not yield*, which would let the body catch a failure and go on in a transaction that is over.
  let next = statements.next();
  while (!next.done) next = statements.next(yield next.value);
  yield { kind: "commit" };
  return next.value;
}

function badTransaction(): UsageError {
  return new UsageError(
    'Write transaction("name", function* () { … }), or transaction("name", () => table.get(…)).',
  );
}

export function isGenerator(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Generator]";
}

/** Sends a request and waits. The boundary, if named, lies after the effect and before the reply. */
export function* call(request: Request, options: { boundary?: number } = {}): Steps<Reply> {
  checkRequest(request);
  checkOptionNames(options, ["boundary"]);
  return (yield { kind: "call", request, ...options }) as Reply;
}

/** A moment at which `run` can be told to interrupt the sender. */
export function* boundary(number: number): Steps<void> {
  yield { kind: "boundary", boundary: number };
}

/** Replies now and lets the handler work on, as a service that only accepts work does. */
export function* answer(reply: Reply): Steps<void> {
  yield { kind: "answer", reply };
}

/** The time in whole seconds. */
export function* now(): Steps<number> {
  return (yield { kind: "now" }) as number;
}

/** An id that no worker has been given before, across crashes too. */
export function* freshId(): Steps<string> {
  return (yield { kind: "fresh-id" }) as string;
}
