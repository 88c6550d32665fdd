import { fail, type Place } from "../base/problem.ts";
import { type Chapter, type FrontMatter, placeIn } from "./chapter.ts";

/** Splits off YAML front matter. The body keeps its line numbers. */
export async function splitFrontMatter(
  file: Pick<Chapter, "path" | "lines">,
): Promise<{ frontMatter?: FrontMatter; body: string }> {
  const { lines } = file;
  const start = lines.findIndex((line) => line.trim() !== "");
  const end = lines.findIndex((line, index) => index > start && /^(---|\.\.\.)\s*$/.test(line));
  const inner = lines.slice(start + 1, end);
  const first = inner.find((line) => !/^\s*(#|$)/.test(line));
  // Two rules with prose between them are Markdown.
  const isYaml =
    first === undefined ? !inner.join("").trim() : /^\s*["']?[\w-]+["']?\s*:/.test(first);
  if (!/^---\s*$/.test(lines[start] ?? "") || end < 0 || !isYaml) return { body: lines.join("\n") };

  const { parseDocument } = await import("yaml");
  const yaml = parseDocument(inner.join("\n"), { schema: "failsafe" });
  const [error] = yaml.errors;
  if (error) {
    const { line = 1, col = 1 } = error.linePos?.[0] ?? {};
    fail(
      placeIn(file, { line: start + 1 + line, column: col }),
      `The front matter is not valid YAML: ${error.message.replace(/ at line .*/s, "")}. ` +
        "A value with a colon in it needs quotes.",
    );
  }
  const placeOf = (key: string): Place => {
    const row = inner.findIndex((line) => line.toLowerCase().startsWith(key));
    return placeIn(file, { line: start + 2 + row, column: 1 });
  };
  return {
    frontMatter: readFields(Object(yaml.toJS()), placeOf),
    body: "\n".repeat(end + 1) + lines.slice(end + 1).join("\n"),
  };
}

/** Keys that are not ours are left to other tools. */
function readFields(
  written: Record<string, unknown>,
  placeOf: (key: string) => Place,
): FrontMatter {
  const fields = new Map(Object.entries(written).map(([key, value]) => [key.toLowerCase(), value]));
  const text = (
    key: keyof FrontMatter,
    value: unknown = fields.get(key) ?? "",
  ): string | undefined =>
    typeof value === "string"
      ? value.trim() || undefined
      : fail(placeOf(key), `"${key}" must be text. Quote it.`);
  const authors = [fields.get("author") ?? fields.get("authors") ?? []]
    .flat()
    .flatMap((each) => text("author", Object(each).name ?? each) ?? []);
  const source = text("source");
  if (source !== undefined && !/^https?:\/\/[^\s/@]+(\/\S*)?$/i.test(source)) {
    fail(
      placeOf("source"),
      '"source" must be a web address with no user or password, such as https://example.com/me/report.',
    );
  }
  const flag = (key: keyof FrontMatter, note = ""): boolean => {
    const value = text(key) ?? "false";
    if (/^(true|yes|false|no)$/i.test(value)) return /^(true|yes)$/i.test(value);
    fail(placeOf(key), `"${key}" must be true or false.${note}`);
  };
  return {
    title: text("title"),
    subtitle: text("subtitle"),
    lang: text("lang"),
    author: authors.join(", ") || undefined,
    date: text("date"),
    source,
    part: text("part"),
    "publish-source": flag("publish-source"),
    appendix: flag(
      "appendix",
      " You cannot choose its letter: appendices are A, B, C and so on, in the order of their files.",
    ),
  };
}
