// The only place where the machine runs a protocol's own code. history.ts decides when.
import { UsageError } from "../../../common/errors.ts";
import { isMistake, MistakeChecker } from "../../language/mistakes.ts";
import { checkIsGenerator } from "../../language/rules.ts";
import { type Need, type Steps, TransactionFailed } from "../../language/steps.ts";

/** Given in place of a result, this makes `transaction()` throw. It may still have committed. */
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
  private steps?: Steps<unknown>;
  private readonly checker = new MistakeChecker();

  constructor(private readonly program: Program) {
    this.text = textOf(
      this.checker.resume(() => {
        this.steps = program.start();
        checkIsGenerator(this.steps);
        return this.steps.next();
      }),
    );
  }

  expect(text: string): void {
    if (text === this.text) return;
    throw new UsageError(
      "Does the protocol keep something in a variable that outlives its pass? A crash would erase " +
        "that, so keep it in a table. We noticed because the protocol did something else when it was " +
        "given the same results again. The real clock or a random value can also cause this.",
    );
  }

  give(given: Given): this {
    try {
      this.text = textOf(this.checker.resume(() => this.resume(given), given === FAILURE));
    } catch (error) {
      // Code that catches the failure often throws an error of its own.
      if (!this.checker.hasFailed || isMistake(error)) throw error;
      this.text = textOf({ done: true, value: this.program.uncaught });
    }
    return this;
  }

  private resume(given: Given): IteratorResult<Need> {
    const steps = this.steps as Steps<unknown>;
    if (given === FAILURE) return steps.throw(FAILED);
    return steps.next(given && JSON.parse(given));
  }
}

/** One shared error, since making a stack trace costs more than the rest of a run. */
const FAILED = new TransactionFailed("The database reported an error.");

function textOf({ done, value }: IteratorResult<Need>): string {
  return JSON.stringify(done ? { kind: "return", value } : (value ?? {})) ?? "{}";
}
