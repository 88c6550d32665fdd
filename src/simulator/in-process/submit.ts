import { checkOptionNames } from "../../common/check-input.ts";
import { type CaseResult, concludeCase, type StoreName } from "../driver/case.ts";
import { passWithException } from "../driver/exception-pass.ts";
import { runPasses } from "../driver/passes.ts";
import { Recorder } from "../driver/recorder.ts";
import { defaultIntent, type Intent, type Reply } from "../language/messages.ts";
import { intentsOf } from "../language/observer.ts";
import type { IntentResult } from "../language/properties.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import { traceOf } from "../trace/trace.ts";
import { withCase } from "./with-case.ts";

interface Submission {
  readonly intent: Intent;
  /** The last reply that the sender saw for it. */
  readonly reply: Reply | null;
  readonly status: string | null;
  readonly effects: number;
}

interface SubmitResult extends Pick<CaseResult, "trace" | "rows" | "dir"> {
  readonly submissions: readonly Submission[];
  readonly totalEffects: number;
}

/**
 * Carries out several submissions one after another on one pair of databases, with no fault.
 * Each is the default intent with the given changes, under an id of its own.
 */
export async function submit(
  choice: ProtocolChoice,
  changes: readonly Partial<Intent>[],
  options: { readonly store?: StoreName } = {},
): Promise<SubmitResult> {
  checkOptionNames(options, ["store"]);
  const base = resolveProtocol(choice);
  const intents = changes.map((change, index): Intent => {
    checkOptionNames(change, Object.keys(defaultIntent));
    return { ...(intentsOf(base)[0] as Intent), id: `submission-${index + 1}`, ...change };
  });
  const protocol = { ...base, intents };
  return withCase(protocol, "submissions", options.store ?? "sqlite", async (setup) => {
    const recorder = new Recorder(protocol);
    const replies: (Reply | null)[] = [];
    for (const intent of intents) {
      const start = recorder.events.length;
      await runPasses(setup, recorder, {
        intents: [intent],
        cuts: [],
        resubmit: true,
        runPass: passWithException,
      });
      const last = recorder.events.slice(start).findLast((event) => event.kind === "reply");
      replies.push(last?.body ?? null);
    }
    const result = await concludeCase(setup, traceOf(protocol, 1, recorder.events));
    const submissions = intents.map((intent, index) => {
      const { status, effects } = result.intents[index] as IntentResult;
      return { intent, reply: replies[index] ?? null, status, effects };
    });
    const { trace, rows, dir } = result;
    return { submissions, totalEffects: result.effects, trace, rows, dir };
  });
}
