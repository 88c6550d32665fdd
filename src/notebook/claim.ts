import { requireText } from "./options.ts";
import { session } from "./session.ts";
import { encode, hasBounds } from "./values/encode.ts";
import { failedPart } from "./values/failed.ts";
import { abbreviate, formatValue } from "./values/format.ts";
import { mismatches, nothing } from "./values/mismatches.ts";

const maxShownDifferences = 8;

/**
 * Shows a statement with the value that supports it. If that is not `expected`, the chapter runs on
 * and the build fails. `near`, `atMost` and `atLeast` may stand anywhere in `expected`.
 */
export function claim(statement: string, observed: unknown, expected: unknown): void {
  try {
    requireText("A claim's statement", statement);
    const [stored, wanted] = [encode(observed), encode(expected)];
    const failed = failedPart(expected);
    if (failed) {
      throw new Error(
        `This claim expects ${failed}, so it would pass if both sides had failed. If you mean it, ` +
          'claim a comparison and expect true: row === undefined, or error.message === "No stock".',
      );
    }
    const holds = mismatches(observed, expected).next().done;
    const failure = holds ? undefined : explain(observed, expected);
    if (failure && session().expectsFalseClaim()) throw new Error(falseClaim(statement, failure));
    // Without a bound, the expected value would only repeat the observed one.
    const bounds = hasBounds(wanted) ? wanted : undefined;
    session().emit({ kind: "claim", statement, observed: stored, expected: bounds, failure });
  } catch (error) {
    session().refute(error);
    throw error;
  }
}

export function falseClaim(statement: string, failure: string): string {
  return `This claim is false: ${statement}\n${failure.replace(/^/gm, "  ")}`;
}

function explain(observed: unknown, expected: unknown): string {
  const lines = [];
  for (const found of mismatches(observed, expected)) {
    if (found.path === "") continue;
    lines.push(
      `at ${found.path}: observed ${show(found.observed)}, expected ${show(found.expected)}`,
    );
    if (lines.length === maxShownDifferences) break;
  }
  return [`observed: ${show(observed)}`, `expected: ${show(expected)}`, ...lines].join("\n");
}

function show(value: unknown): string {
  return value === nothing ? "nothing" : abbreviate(formatValue(encode(value)));
}
