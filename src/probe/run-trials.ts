import { checkChoice } from "../common/check-input.ts";
import { UsageError } from "../common/errors.ts";
import { logAndExplain } from "./cannot-measure.ts";
import { chapters } from "./chapters.ts";
import type { Counter } from "./counter.ts";
import { demand, flagOf, type ProbeOptions, timeoutOf } from "./options.ts";
import { type Finding, isViolation, type TrialResult } from "./result.ts";
import type { Trial } from "./trial.ts";

/** The clean trial comes first and the watch for late effects last, whatever `--only` says. */
export function chooseTrials<Subject>(
  trials: readonly Trial<Subject>[],
  options: ProbeOptions,
  counter?: Counter,
): Trial<Subject>[] {
  const { only } = options;
  const chosen = trials.filter(({ name }) => only === undefined || ["clean", only].includes(name));
  if (only !== undefined) {
    const names = trials.map(({ name }) => name);
    checkChoice("trial", only, names);
    for (const { needs } of chosen) {
      if (needs) demand(options[needs] !== undefined, `"${only}" needs ${flagOf(needs)}.`);
    }
  }
  if (!counter) return chosen;
  return [...chosen, { name: "late", title: "No effect lands late", run: () => watch(counter) }];
}

async function watch(counter: Counter): Promise<Finding> {
  const effects = await counter.lateEffects();
  const seen = { effects, expected: 0, story: ["Sent nothing more, and watched the count."] };
  if (effects === 0) return { outcome: "no violation seen", ...seen };
  const cause = "An earlier trial's request was applied late. Or something else moves the count.";
  return { outcome: "duplicate", ...seen, cause, chapter: chapters.time };
}

export async function runTrials<Subject>(
  trials: readonly Trial<Subject>[],
  subject: Subject,
  options: ProbeOptions,
): Promise<TrialResult[]> {
  const results: TrialResult[] = [];
  let whyStopped: string | undefined;
  for (const { name, title, needs, mustPassFirst, run } of trials) {
    const isLacking = needs && options[needs] === undefined;
    const reason = isLacking ? `needs ${flagOf(needs)}` : whyStopped;
    if (reason) {
      results.push({ name, title, outcome: "not run", reason });
      continue;
    }
    options.onProgress?.(title, results.length + 1, trials.length);
    try {
      const start = performance.now();
      const finding = await run(subject);
      const same = results.find(
        ({ outcome }, index) => outcome === finding.outcome && trials[index]?.explains?.(name),
      );
      const known = same && "cause" in same && { cause: same.cause, chapter: same.chapter };
      results.push({ name, title, ...finding, ...known });
      // A lost effect or a stuck key takes a whole timeout to confirm, and would in later trials too.
      const wasSlow = performance.now() - start > timeoutOf(options) * 1000;
      if (isViolation(finding.outcome) && (mustPassFirst || wasSlow)) {
        whyStopped = `"${name}" must pass first`;
      }
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const why = logAndExplain(error, options.log);
      // A violation that was already seen is still reported. Without one, a run that broke off must
      // not pass.
      if (!results.some(({ outcome }) => isViolation(outcome))) {
        throw new UsageError(`The trial "${name}" could not be measured. ${why}`);
      }
      results.push({ name, title, outcome: "not run", reason: why });
      whyStopped = `"${name}" could not be measured`;
    }
  }
  return results;
}
