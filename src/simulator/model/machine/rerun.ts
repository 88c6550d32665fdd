// The only place at which the machine runs a protocol's own code.
import { UsageError } from "../../../common/errors.ts";
import { checkIsGenerator } from "../../language/rules.ts";
import { type Need, type Steps, TransactionFailed } from "../../language/steps.ts";

/** The result that stands for a transaction which the database has rolled back. */
export const FAILURE: unique symbol = Symbol("failure");

/** A result as JSON. Each run parses its own copy, so that editing a row cannot edit the database. */
export type Given = string | undefined | typeof FAILURE;

export function givenFor(result: unknown): Given {
  return result === FAILURE ? FAILURE : JSON.stringify(result);
}

export interface Program {
  readonly start: () => Steps<unknown>;
  /** What it returns if it does not catch a failed transaction. */
  readonly uncaught: unknown;
}

/** A generator that is running. Use it only inside `deterministically`. */
export class Run {
  /** What it needs next, or what it has returned, as JSON. */
  text: string;
  private readonly steps: Steps<unknown>;
  private hasFailed = false;

  constructor(private readonly program: Program) {
    this.steps = program.start();
    checkIsGenerator(this.steps);
    this.text = textOf(this.steps.next());
  }

  expect(text: string): void {
    if (text === this.text) return;
    throw new UsageError(
      "The protocol did something else when it was given the same results again. It may not use " +
        "a variable that outlives its pass, the real clock or a random value: use a table, now() " +
        "or freshId().",
    );
  }

  give(given: Given): void {
    this.hasFailed ||= given === FAILURE;
    try {
      this.text = textOf(this.resume(given));
    } catch (error) {
      // Code that catches the failure often throws an error of its own.
      if (!this.hasFailed || error instanceof UsageError) throw error;
      this.text = textOf({ done: true, value: this.program.uncaught });
    }
  }

  private resume(given: Given): IteratorResult<Need> {
    if (given === FAILURE) return this.steps.throw(ROLLED_BACK);
    return this.steps.next(given && JSON.parse(given));
  }
}

/** One shared error, since making a stack trace costs more than the rest of a run. */
const ROLLED_BACK = new TransactionFailed("The database rolled the transaction back.");

function textOf({ done, value }: IteratorResult<Need>): string {
  return JSON.stringify(done ? { kind: "return", value } : (value ?? {})) ?? "{}";
}
