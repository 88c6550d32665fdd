import { checkOptionNames } from "../common/check-input.ts";
import { UsageError } from "../common/errors.ts";

type Awaitable<T> = T | Promise<T>;

/** Gives the number of effects so far. */
export type CountFunction = (given: { port: number }) => Awaitable<number | bigint | string>;
/** Starts the endpoint on the port, and gives a function that ends it as abruptly as it can. */
export type ServerFunction = (given: {
  port: number;
  database?: string;
}) => Awaitable<() => unknown>;
/** Claims success by returning, and fails by throwing. It must end when `signal` aborts. */
export type ClientFunction = (given: {
  url: string;
  intent: string;
  database?: string;
  signal: AbortSignal;
}) => Promise<unknown>;

/** Lines such as "Name: value", or an object. */
export type HeaderList = readonly string[] | Readonly<Record<string, string>>;

/** The command's options. Where it takes a shell command, this also takes a function. */
export interface ProbeOptions {
  readonly url?: string;
  readonly count?: string | CountFunction;
  readonly server?: string | ServerFunction;
  readonly client?: string | ClientFunction;
  /** The URL of the subject's database. The subject gets the address of a relay in its place. */
  readonly database?: string;
  /** The MCP tool to call, with `data` as its arguments. */
  readonly mcp?: string;
  /** The status and JSON body with which the probe's own endpoint answers a client. */
  readonly reply?: string;
  readonly method?: string;
  readonly data?: string;
  readonly header?: HeaderList;
  readonly otherData?: string;
  readonly otherHeader?: HeaderList;
  readonly only?: string;
  /** Seconds to wait for a final answer, a client's end or a promised effect. */
  readonly timeout?: number;
  /** The file for the tested code's last output or answer, if it cannot be measured. */
  readonly log?: string;
  readonly signal?: AbortSignal;
  /** Is called as each trial starts, and again when it must wait for a client that fails. */
  readonly onProgress?: (title: string, number: number, total: number) => void;
}

/** After a kill, an endpoint or a client may wait for a lease to end. 30 s is a common one. */
export const DEFAULT_TIMEOUT_SECONDS = 40;
const MAX_TIMEOUT_SECONDS = 3600;

const commands = ["count", "server", "client"] as const;
const texts = [
  "url",
  "database",
  "mcp",
  "reply",
  "method",
  "data",
  "otherData",
  "only",
  "log",
] as const;
const ofRequest = ["mcp", "method", "data", "header", "otherData", "otherHeader"] as const;

export function checkOptions(options: ProbeOptions): void {
  const others = ["timeout", "signal", "onProgress"];
  checkOptionNames(options, [...commands, ...texts, ...ofRequest, ...others]);
  const has = (name: keyof ProbeOptions): boolean => options[name] !== undefined;
  for (const name of texts.filter(has)) {
    demand(typeof options[name] === "string", `${flagOf(name)} must be text.`);
  }
  for (const name of commands.filter(has)) {
    const given = options[name];
    const isUsable = typeof given === "string" ? given.trim() !== "" : typeof given === "function";
    demand(isUsable, `${flagOf(name)} must be a command or a function, and not empty.`);
  }
  demand(has("url") || has("client"), "Give --url to test an endpoint, or --client for a client.");
  demand(
    has("count") || !has("url"),
    "--url needs --count: a command that prints the number of effects so far.",
  );
  for (const name of (["count", "server"] as const).filter(has)) {
    demand(has("url"), `${flagOf(name)} needs --url.`);
  }
  for (const name of ofRequest.filter(has)) {
    demand(!has("client"), `${flagOf(name)} cannot go with --client, which makes the requests.`);
  }
  demand(!has("reply") || !has("url"), "--reply cannot go with --url, which gives the answers.");
  demand(
    !has("database") || has("server") || has("client"),
    "--database needs --server or --client, because the probe must start your code with another address.",
  );
  const timeout = timeoutOf(options);
  demand(
    typeof timeout === "number" && timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS,
    `--timeout must be a number of seconds, above 0 and at most ${MAX_TIMEOUT_SECONDS}.`,
  );
}

export function timeoutOf({ timeout }: ProbeOptions): number {
  return timeout ?? DEFAULT_TIMEOUT_SECONDS;
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new UsageError(message);
}

export function flagOf(name: keyof ProbeOptions): string {
  return `--${name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;
}
