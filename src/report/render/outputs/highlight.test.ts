import fc from "fast-check";
import { expect, test } from "vitest";
import { textAt } from "../../testing/project.ts";
import { highlight } from "./highlight.ts";

test.each([
  [
    "ts",
    'const a = f("<b>", 1); // note',
    ["k const", "f f", "s &quot;&lt;b&gt;&quot;", "n 1", "c // note"],
  ],
  ["sql", "SELECT 'a' -- note", ["k SELECT", "s 'a'", "c -- note"]],
  ["sh", "# note", ["c # note"]],
  ["ts", "/* a\nb */", ["c /* a", "c b */"]],
  ["ts", `const a = "${"f".repeat(100_000)}";`, []],
  ["text", "const a", []],
  ["constructor", "const a", []],
])("%s listing %# has its colours, line by line", (language, code, spans) => {
  const found = highlight(code, language).matchAll(/<span class="(.)">(.*?)<\/span>/g);
  expect(Array.from(found, ([, name, text]) => `${name} ${text}`)).toEqual(spans);
});

test("colours never change the text", () => {
  const unit = fc.constantFrom(
    ..."<>&\"'`{}$()/*\\# \n\ra1",
    "const",
    "/[😀-😎]/u",
    "</span>",
    "$&",
  );
  const property = fc.property(
    fc.string({ unit }),
    fc.constantFrom("ts", "sql", "sh", "html", "python", "md"),
    (code, language) => textAt(`<p id="a">${highlight(code, language)}</p>`, "id", "a") === code,
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
