import { isRecord, type Json } from "./encode.ts";

type NumberWriter = (value: number) => string;

/** An encoded value as JavaScript on one line. Unlike `util.inspect`, the same on every Node. */
export function formatValue(value: Json, write: NumberWriter = String): string {
  if (typeof value === "number") return write(value);
  if (Array.isArray(value)) return `[${value.map((item) => formatValue(item, write)).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  if (typeof value.$type !== "string") return formatEntries(Object.entries(value), write);
  const content = value.value ?? null;
  switch (value.$type) {
    case "undefined":
      return "undefined";
    case "number":
    case "bound":
    case "RegExp":
      return String(content);
    case "bigint":
      return `${content}n`;
    case "Object":
      return formatEntries(content as [string, Json][], write);
    default:
      return `${value.$type}(${formatValue(content, write)})`;
  }
}

function formatEntries(entries: [string, Json][], write: NumberWriter): string {
  const fields = entries.map(([key, item]) => {
    return `${/^([a-z_$][\w$]*|0|[1-9]\d{0,8})$/i.test(key) ? key : JSON.stringify(key)}: ${formatValue(item, write)}`;
  });
  return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
}

export function abbreviate(text: string, maxLength: number = 400): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
