// No message here quotes an option's value, which may hold a credential.

import { validateHeaderName, validateHeaderValue } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { tryParseJson } from "../../common/errors.ts";
import type { Request } from "../http.ts";
import { loopbackUrl } from "../loopback.ts";
import { demand, type HeaderList, type ProbeOptions } from "../options.ts";

const KEY = "{key}";

/** The request as given, or with `--other-data`, or with `--other-header`. */
export type Variant = "usual" | "otherData" | "otherHeader";
export type RequestMaker = (key: string, variant: Variant) => Request;

export function requestMaker(url: string, options: ProbeOptions): RequestMaker {
  const { data = "", otherData, otherHeader } = options;
  const method = (options.method ?? "POST").toUpperCase();
  demand(/^[A-Z]+$/.test(method) && method !== "CONNECT", "--method must be one such as POST.");
  const given = headersOf(options.header ?? [], "--header");
  const hasKey = [url, data, ...Object.values(given)].some((text) => text.includes(KEY));
  demand(
    hasKey || !("idempotency-key" in given),
    "Each trial needs a key of its own. Leave out the Idempotency-Key header, or put {key} in it.",
  );
  const headers: Record<string, string> = {
    ...(data === "" ? {} : { "content-type": "application/json" }),
    ...(hasKey ? {} : { "idempotency-key": KEY }),
    ...given,
  };
  const otherHeaders = { ...headers, ...headersOf(otherHeader ?? [], "--other-header") };
  demand(
    otherHeader === undefined || !isDeepStrictEqual(headers, otherHeaders),
    "--other-header must differ from --header.",
  );
  demand(
    data === "" || "content-type" in given || tryParseJson(data) !== undefined,
    "--data is not JSON. Check its quotes, or name its type: --header 'Content-Type: …'.",
  );
  if (options.mcp !== undefined) {
    demand(/^[\w./-]+$/.test(options.mcp), "--mcp must be the name of a tool.");
    demand(method === "POST", "--method cannot go with --mcp.");
    const isObject = (text = ""): boolean =>
      text === "" || tryParseJson(text)?.constructor === Object;
    demand(
      [data, otherData].every((text) => isObject(text)),
      "With --mcp, the data must be a JSON object.",
    );
  }
  if (otherData !== undefined) {
    demand(
      !isDeepStrictEqual(tryParseJson(data) ?? data, tryParseJson(otherData) ?? otherData),
      "--other-data must differ from --data.",
    );
    demand(
      data.includes(KEY) === otherData.includes(KEY),
      "{key} must be in both --data and --other-data, or in neither.",
    );
  }
  return (key, variant) => {
    const filled = (text: string): string => text.replaceAll(KEY, key);
    const entries = Object.entries(variant === "otherHeader" ? otherHeaders : headers);
    return {
      url: loopbackUrl(filled(url)),
      method,
      headers: Object.fromEntries(entries.map(([name, value]) => [name, filled(value)])),
      body: Buffer.from(filled(variant === "otherData" ? (otherData ?? "") : data)),
    };
  };
}

function headersOf(list: HeaderList, flag: string): Record<string, string> {
  demand(typeof list === "object", `${flag} must be a list of lines, or an object.`);
  const lines = Array.isArray(list) ? list : Object.entries(list).map((pair) => pair.join(": "));
  const headers = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(String(line).trim()) ?? [];
    const which = `${flag} number ${index + 1}`;
    demand(isHeader(name, value), `${which} must be one line of the form "Name: value".`);
    demand(!headers.has(name.toLowerCase()), `${which} repeats the name of an earlier one.`);
    headers.set(name.toLowerCase(), value.trim());
  }
  return Object.fromEntries(headers);
}

function isHeader(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}
