import type { Line } from "./line.ts";

export type State = "pending" | "done" | "refused" | "unknown";
export type Result = { state: State; detail: string };
export type Send = (key: string, request: Line) => Promise<Result>;

export function sendTo(url: string, token: string): Send {
  return async (key, request) => {
    try {
      const response = await fetch(url, {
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
      });
      const body = await response.json().catch(() => null);
      return resultOf(response.status, Object(body));
    } catch {
      return { state: "pending", detail: "no answer" };
    }
  };
}

function resultOf(
  status: number,
  body: Record<string, unknown>,
): Result {
  // These two answers are stored in the receipt, so they are final:
  // every attempt with this key gets the same one.
  if (status === 201 && body.outcome === "reserved")
    return { state: "done", detail: String(body.reservation) };
  if (status === 422 && body.outcome === "refused")
    return { state: "refused", detail: String(body.reason) };
  // Any other answer, even a 401, says nothing of earlier attempts.
  // A retry cannot fix a 400 or a 422, so a person must check.
  const state = [400, 422].includes(status) ? "unknown" : "pending";
  return { state, detail: `HTTP ${status}` };
}
