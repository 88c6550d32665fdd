import { randomUUID } from "node:crypto";
import { type Answer, describeAnswer, meaningOf } from "../answer.ts";
import { cannotMeasure } from "../cannot-measure.ts";
import type { Counter } from "../counter.ts";
import type { DatabaseSteps } from "../database/steps.ts";
import type { Exchange, Request } from "../http.ts";
import { type Limits, poll, seconds } from "../limits.ts";
import type { Explanation, Finding, Violation } from "../result.ts";
import { numbered } from "../story.ts";
import type { Server } from "../subjects/server.ts";
import { causes } from "./causes.ts";
import type { RequestMaker, Variant } from "./requests.ts";

export interface Endpoint {
  readonly makeRequest: RequestMaker;
  readonly send: (request: Request) => Exchange;
  readonly database?: DatabaseSteps;
  readonly counter: Counter;
  readonly server?: Server;
  readonly limits: Limits;
}

export type Causes = Partial<Record<Violation, Explanation>>;

/** Some requests under a key of their own, with the story of what became of them. */
export class Round {
  readonly story: string[] = [];
  readonly endpoint: Endpoint;
  readonly #key = randomUUID();

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
  }

  send(variant: Variant = "usual"): Exchange {
    const { send, makeRequest, server } = this.endpoint;
    const exchange = send(makeRequest(this.#key, variant));
    // Nothing listens while a server that has crashed is starting again.
    if (!server?.mayCrash) return exchange;
    return { ...exchange, answer: exchange.answer.catch(() => undefined) };
  }

  /** Sends as a careful caller would: again and again, until an answer is final or time is up. */
  async sendUntilFinal(
    variant: Variant = "usual",
    isFinal = isDefinite,
  ): Promise<Answer | undefined> {
    let answer: Answer | undefined;
    await poll(async () => {
      answer = await this.send(variant).answer;
      return isFinal(answer);
    }, this.endpoint.limits);
    return answer;
  }

  /** `sendUntilFinal`, as a step of the story. */
  async step(words: string, variant?: Variant, isFinal = isDefinite): Promise<Answer | undefined> {
    const answer = await this.sendUntilFinal(variant, isFinal);
    const still = isFinal(answer)
      ? ""
      : `after ${seconds(this.endpoint.limits)} of retries, still `;
    this.story.push(`${words}: ${still}${describeAnswer(answer)}.`);
    return answer;
  }

  /** The round's first request, undisturbed. Nothing can be measured unless it succeeds. */
  async begin(variant: Variant = "usual"): Promise<Answer | undefined> {
    const start = performance.now();
    // A server that is starting, or limiting our rate, has not looked at the request.
    const isLookedAt = (answer?: Answer): boolean => ![429, 503].includes(answer?.status ?? 0);
    const answer = await this.step(firstWords[variant], variant, isLookedAt);
    if (meaningOf(answer) !== "success") {
      const hint = answer?.headers.location ? " The probe follows no redirect." : "";
      throw this.cannotMeasure(`A request with a new key must succeed.${hint}`, answer);
    }
    this.endpoint.counter.noteRequest(performance.now() - start);
    return answer;
  }

  /** Ends the round. Each of `answers` is a caller's last, and should be a success. */
  async judge(answers: (Answer | undefined)[], expected: number, known: Causes): Promise<Finding> {
    const failures = answers.filter((answer) => meaningOf(answer) !== "success");
    const effects = await this.endpoint.counter.settle(failures.length === 0 ? expected : 0);
    const finding = (violation?: Violation): Finding =>
      this.finding(effects, expected, violation, known);
    if (effects > expected) return finding("duplicate");
    if (failures.length === 0) return finding(effects < expected ? "lost" : undefined);
    const refusal = failures.find((answer) => meaningOf(answer) === "refusal");
    if (!refusal) return finding("stuck");
    // A refusal with no effect is no violation. Perhaps the stock ran out, or a token expired.
    if (effects === 0) throw this.cannotMeasure("The endpoint now refuses the request.", refusal);
    return this.finding(effects, expected, "stuck", { stuck: known.stuck ?? causes.refusedRetry });
  }

  finding(effects: number, expected: number, violation?: Violation, known: Causes = {}): Finding {
    const explanation = violation && (known[violation] ?? causes[violation]);
    const outcome = violation ?? "no violation seen";
    return { outcome, effects, expected, story: this.story, ...explanation };
  }

  cannotMeasure(why: string, answer?: Answer): Error {
    return cannotMeasure(`${why}\n${numbered(this.story)}`, answer?.body);
  }
}

/** A round with one request and no fault. */
export async function clean(endpoint: Endpoint, variant: Variant = "usual"): Promise<Finding> {
  const round = new Round(endpoint);
  await round.begin(variant);
  const effects = await endpoint.counter.settle(1);
  if (effects === 1) return round.finding(effects, 1);
  throw round.cannotMeasure(
    `One request must move the count by exactly 1, and moved it by ${effects}. Check --count.`,
  );
}

const firstWords: Record<Variant, string> = {
  usual: "Sent the request with a new key",
  otherData: "Sent --other-data with a new key",
  otherHeader: "Sent the request with --other-header and a new key",
};

function isDefinite(answer: Answer | undefined): boolean {
  return ["success", "refusal"].includes(meaningOf(answer));
}
