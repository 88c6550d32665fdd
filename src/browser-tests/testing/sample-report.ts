import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cell, notebook } from "../../report/testing/project.ts";
import { builtReport } from "./built-report.ts";

const filler = (name) =>
  Array.from({ length: 30 }, (_, i) => `${name} ${i}. ${"Words to read. ".repeat(20)}\n\n`).join(
    "",
  );
export const longLine = `const long = "${"x".repeat(80)}";`;
const wideRow = `{ name: "bolts", ...Object.fromEntries([..."abcdefghijklmn"].map((c) => [c, 12345])) }`;

const chapters = {
  "0-front.md": `---
title: Sample
source: https://example.com/me/sample
---

Start with [the problem](1-problem.md). See [a source](https://example.com/paper).

${filler("Front")}`,
  "1-problem.md": `---\npart: Understand\n---\n# The problem

A note.[^n] Then [the next link](#more).

${cell(longLine)}
${notebook(
  `import { near } from "lost-reply/notebook";
claim("It gets 422", 422, 422);
claim("A third is lost", 1 / 3, near(0.3, 0.05));
table([${wideRow}], { label: "tbl-wide", caption: "Wide." });
table([{ a: 1 }], { fold: "Folded" });
figure('<svg viewBox="0 0 90 9"><path d="M1 1H8"/></svg>', { caption: "A line." });`,
  "hide",
)}
| Plain | Table |
|---|---|
| a | b |

<table><tr><th>Raw</th></tr><tr><td>${"wide".repeat(30)}</td></tr></table>

## More

${filler("Problem")}

[^n]: With [a link](https://example.com/note).
`,
  "2-later.md": `---\nappendix: true\n---\n# Later\n\n${filler("Early")}See @tbl-wide.\n\n${filler("Late")}`,
};

/** A small, long report with one of everything that the page's script works on. */
export function sampleReport() {
  return builtReport((dir) => {
    mkdirSync(join(dir, "chapters"));
    for (const [name, text] of Object.entries(chapters)) {
      writeFileSync(join(dir, "chapters", name), text);
    }
    return join(dir, "chapters");
  });
}
