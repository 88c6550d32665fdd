// What the warehouse promises over HTTP, after the IETF draft on the Idempotency-Key header.
export const TOKEN_PREFIX = "demo-";
export const MAX_KEY_CHARACTERS = 255;
export const MAX_BODY_BYTES = 4096;
export const REQUEST_TIMEOUT_SECONDS = 10;
export const DEFAULT_RECEIPT_SECONDS = 24 * 60 * 60;

const problems = {
  "malformed-request": [400, "The request is malformed"],
  "key-missing": [400, "Idempotency-Key is missing"],
  "key-invalid": [400, "Idempotency-Key is not valid"],
  "parameters-invalid": [400, "The parameters are not valid"],
  unauthorised: [401, "A bearer token is needed"],
  "no-receipt": [404, "There is no receipt for this key"],
  "no-such-path": [404, "There is nothing at this path"],
  "wrong-method": [405, "This path does not take this method"],
  "too-slow": [408, "The request took too long to arrive"],
  "in-progress": [409, "A request with this key is still running"],
  "epoch-closed": [410, "This key's epoch is closed"],
  "body-too-large": [413, "The body is too large"],
  "not-json": [415, "The body must be JSON"],
  "expectation-failed": [417, "The Expect header cannot be met"],
  "wrong-host": [421, "This service answers on loopback only"],
  "key-reused": [422, "This key was used with other parameters"],
  "headers-too-large": [431, "The headers are too large"],
  "outcome-unknown": [500, "The outcome is unknown"],
  "no-lookup": [501, "This warehouse keeps no receipts"],
} as const;

type ProblemName = keyof typeof problems;

/** Problem types point into the policy, which the service publishes at its root. */
export function problemType(name: ProblemName): string {
  return `/#${name}`;
}

/** An HTTP response. The body is sent as JSON. */
export interface Answer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: object;
}

/** Thrown to answer with problem details (RFC 9457). */
export class Problem extends Error {
  readonly answer: Answer;

  constructor(name: ProblemName, detail: string, headers: Answer["headers"] = {}) {
    super(detail);
    const [status, title] = problems[name];
    this.answer = {
      status,
      headers: { "Content-Type": "application/problem+json", ...headers },
      body: { type: problemType(name), title, status, detail },
    };
  }
}

/** `receiptSeconds` is null for a warehouse that does not deduplicate. */
export function policyOf(receiptSeconds: number | null): object {
  return {
    deduplicates: receiptSeconds !== null,
    receiptSeconds,
    fingerprint: receiptSeconds === null ? null : "the parameters, in any property order",
    maxKeyCharacters: MAX_KEY_CHARACTERS,
    maxBodyBytes: MAX_BODY_BYTES,
    problems: Object.fromEntries(
      Object.entries(problems).map(([name, [, title]]) => [name, title]),
    ),
  };
}
