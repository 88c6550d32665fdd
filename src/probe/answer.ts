// Reads an HTTP answer, and says what it means to the caller.
import { type IncomingHttpHeaders, type IncomingMessage, STATUS_CODES } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { createParser } from "eventsource-parser";
import { tryParseJson, UsageError } from "../common/errors.ts";
import { demand } from "./options.ts";

const MAX_ANSWER_BYTES = 16_000_000;

export interface Head {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
}

export interface Answer extends Head {
  /** Never compressed. */
  readonly body: Buffer;
  /** The JSON-RPC `result`, if the request was a JSON-RPC call. */
  readonly result?: unknown;
  /** Why the answer is no success, whatever its status says. */
  readonly flaw?: "an error in its body" | "no JSON-RPC result";
}

/**
 * Gets the body as it comes, except the event with a JSON-RPC result. `hasAsked` says that the
 * endpoint has put a question to the caller, and cannot finish until the caller has seen it.
 */
export type OnPart = (head: Head, bytes: Buffer, hasAsked: boolean) => void;

/** A parsed JSON body or event. It may be a JSON-RPC message. */
type Message = Partial<
  Record<"jsonrpc" | "id" | "method" | "result" | "error" | "errors", unknown>
>;

export function messageIn(json: string | Buffer): Message {
  return Object(tryParseJson(json.toString()));
}

export function isEventStream({ headers }: Head): boolean {
  return /^text\/event-stream/i.test(headers["content-type"] ?? "");
}

/** Undefined if the answer broke off. */
export async function readAnswer(
  response: IncomingMessage,
  requestBody: Buffer,
  onPart?: OnPart,
): Promise<Answer | undefined> {
  const { "content-encoding": encoding, ...headers } = response.headers;
  if (encoding) delete headers["content-length"];
  const head = { status: response.statusCode ?? 0, headers };
  const call = messageIn(requestBody);
  const messages: Message[] = [];
  const rpcResponse = (): Message | undefined => messages.find((it) => isResponseTo(call, it));
  const events = createParser({ onEvent: ({ data }) => messages.push(messageIn(data)) });
  const text = new TextDecoder();
  const parts: Buffer[] = [];
  let size = 0;
  onPart?.(head, Buffer.alloc(0), false);
  try {
    for await (const part of decompressed(response, encoding)) {
      parts.push(part);
      size += part.length;
      demand(size <= MAX_ANSWER_BYTES, `An answer was over ${MAX_ANSWER_BYTES / 1e6} MB.`);
      if (isEventStream(head)) events.feed(text.decode(part, { stream: true }));
      // A stream may stay open after its result.
      if (rpcResponse()) break;
      onPart?.(head, part, messages.some(isCall));
    }
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return undefined;
  }
  const body = Buffer.concat(parts);
  if (!isEventStream(head)) messages.push(messageIn(body));
  const answer = { ...head, body, result: rpcResponse()?.result };
  if (messages.some((it) => isError(it, head))) return { ...answer, flaw: "an error in its body" };
  const lacksResult = isCall(call) && head.status < 300 && !rpcResponse();
  return lacksResult ? { ...answer, flaw: "no JSON-RPC result" } : answer;
}

function decompressed(response: IncomingMessage, encoding = "identity"): Readable {
  if (/^identity$/i.test(encoding)) return response;
  demand(/^(gzip|deflate|br)$/i.test(encoding), "The probe reads only gzip, deflate and br.");
  return pipeline(
    response,
    /br/i.test(encoding) ? createBrotliDecompress() : createUnzip(),
    () => {},
  );
}

function isCall({ jsonrpc, method, id }: Message): boolean {
  return Boolean(jsonrpc && method) && id !== undefined;
}

function isResponseTo(call: Message, message: Message): boolean {
  return isCall(call) && message.id === call.id && ("result" in message || "error" in message);
}

/** JSON-RPC, MCP and GraphQL send their errors with status 200. */
function isError({ jsonrpc, error, result, errors }: Message, { status }: Head): boolean {
  if (!jsonrpc) return status === 200 && Array.isArray(errors) && errors.length > 0;
  const { isError, resultType } = Object(result);
  return Boolean(error || isError) || resultType === "input_required";
}

/**
 * A "conflict" may mean "still in progress" or "refused for good". Only a later retry shows which.
 */
export type Meaning = "success" | "refusal" | "conflict" | "unknown";

export function meaningOf(answer: Answer | undefined): Meaning {
  if (!answer || answer.status >= 500 || [408, 425, 429].includes(answer.status)) return "unknown";
  if (answer.flaw === "no JSON-RPC result") return "unknown";
  if (answer.status === 409 || answer.flaw) return "conflict";
  // A 303 points to the result of a POST that is done (RFC 9110, 9.3.3).
  return answer.status < 300 || answer.status === 303 ? "success" : "refusal";
}

export function isSuccess(answer: Answer | undefined): boolean {
  return meaningOf(answer) === "success";
}

/** Only the status, because the rest may hold a credential. */
export function describeAnswer(answer: Answer | undefined): string {
  if (!answer) return "no answer";
  const status = `${answer.status} ${STATUS_CODES[answer.status] ?? ""}`.trim();
  return answer.flaw ? `${status} with ${answer.flaw}` : status;
}
