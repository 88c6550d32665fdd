import { checkOptionNames } from "../../../common/check-input.ts";
import { effects } from "../../language/effects.ts";
import { defaultIntent, type Intent, type Reply } from "../../language/messages.ts";
import { countEffects, statusOf } from "../../language/observer.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { traceOf } from "../../trace/trace.ts";
import { type CaseResult, concludeCase, type StoreName, withCase } from "./case-setup.ts";
import { passWithException } from "./exception-pass.ts";
import { runPasses } from "./passes.ts";
import { Recorder } from "./recorder.ts";

export interface Submission {
  readonly intent: Intent;
  /** The last reply that the sender saw for it. */
  readonly reply: Reply | null;
  readonly status: string | null;
  readonly effects: number;
}

export interface SubmitResult extends Pick<CaseResult, "trace" | "rows" | "dir"> {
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
  const protocol = resolveProtocol(choice);
  const intents = changes.map((change, index): Intent => {
    checkOptionNames(change, Object.keys(defaultIntent));
    return { ...(protocol.intent ?? defaultIntent), id: `submission-${index + 1}`, ...change };
  });
  return withCase(protocol, "submissions", options.store ?? "sqlite", async (setup) => {
    const recorder = new Recorder(protocol, "");
    const replies: (Reply | null)[] = [];
    for (const intent of intents) {
      const start = recorder.events.length;
      recorder.intentId = intent.id;
      await runPasses(setup, recorder, {
        intent,
        cuts: [],
        resubmit: true,
        runPass: passWithException,
      });
      const last = recorder.events.slice(start).findLast((event) => event.kind === "reply");
      replies.push(last?.body ?? null);
    }
    const { trace, rows, dir } = await concludeCase(
      setup,
      "",
      traceOf(protocol, 1, recorder.events),
    );
    const submissions = intents.map((intent, index) => ({
      intent,
      reply: replies[index] ?? null,
      status: statusOf(protocol.sender, rows.orchestrator, intent.id),
      effects: countEffects(rows.warehouse, intent.id),
    }));
    return {
      submissions,
      totalEffects: rows.warehouse[effects.name]?.length ?? 0,
      trace,
      rows,
      dir,
    };
  });
}
