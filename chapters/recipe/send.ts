import type { Line } from "./common.ts";

type State = "pending" | "done" | "refused" | "unknown";
export type Result = {
  state: State;
  detail: string;
  retryAfter?: number;
};
export type Send = (key: string, request: Line) => Promise<Result>;

export function sendTo(url: string, token: string): Send {
  if (!/^https?:\/\/[^@\s]+$/.test(url))
    throw new Error("Give an http or https URL, with no password.");
  if (!/^[!-~]+$/.test(token))
    throw new Error("Give a token in ASCII, with no spaces.");
  return (key, request) =>
    fetch(url, {
      method: "POST",
      headers: {
        Authorization: `Bearer ${token}`,
        "Content-Type": "application/json",
        "Idempotency-Key": key,
      },
      body: JSON.stringify(request),
      redirect: "manual",
      // Limits the whole call, to less than the lease.
      signal: AbortSignal.timeout(10_000),
    })
      .then(resultOf)
      .catch(({ cause, message }) => ({
        state: "pending",
        detail: `no answer (${cause?.code ?? cause?.message ?? message})`,
      }));
}

async function resultOf(response: Response): Promise<Result> {
  const { status, headers } = response;
  // A body that breaks off is no answer. One that is not JSON is empty.
  const text = await response.text();
  const body = Object(await new Response(text).json().catch(() => {}));
  // These two answers are stored in the receipt, so they are final:
  // every attempt with this key gets the same one.
  if (status === 201 && body.outcome === "reserved")
    return { state: "done", detail: String(body.reservation) };
  if (status === 422 && body.outcome === "refused")
    return { state: "refused", detail: String(body.reason) };
  // Any other answer, even a 401, says nothing of earlier attempts.
  const detail = `HTTP ${status}`;
  // A retry cannot fix a 400 or a 422, so a person must check.
  if ([400, 422].includes(status)) return { state: "unknown", detail };
  if (![429, 503].includes(status)) return { state: "pending", detail };
  // Retry-After holds seconds or a date. We wait an hour at most.
  const wait = headers.get("Retry-After") ?? "";
  const asked = Number(wait) || (Date.parse(wait) - Date.now()) / 1000;
  const retryAfter = asked > 0 ? Math.ceil(Math.min(asked, 3600)) : 0;
  return {
    state: "pending",
    detail: `${detail}, wait ${retryAfter} s`,
    retryAfter,
  };
}
