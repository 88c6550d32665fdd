// The chapters that the benchmark builds.

function cell(code: string): string {
  return `\`\`\`ts\n${code}\n\`\`\`\n`;
}

/** The baseline's work, as a chapter. */
export const fifteenCases: string = `# Fifteen cases

${cell(`import { chart, claim, table } from "lost-reply/notebook";
import { run } from "lost-reply/simulator";

const values: { protocol: string; cut: number; effects: number }[] = [];
for (const protocol of ["mark-first", "outbox-no-dedup", "outbox-dedup"]) {
  for (const cut of [0, 1, 2, 3, 4]) {
    values.push({ protocol, cut, effects: (await run(protocol, cut)).effects });
  }
}
claim("The fifteen values", values.map((row) => row.effects).join(""), "101111122111111");
table(values, { label: "tbl-effects", caption: "Effects after recovery." });
chart(
  {
    data: { values },
    mark: "bar",
    encoding: {
      x: { field: "cut", type: "ordinal" },
      y: { field: "effects", type: "quantitative" },
      xOffset: { field: "protocol" },
      color: { field: "protocol" },
    },
  },
  { label: "fig-effects", caption: "Effects after recovery." },
);`)}
@tbl-effects has \`{ts} values.length\` cases.
`;

function times(count: number, make: (index: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function oneLineChapters(count: number): string[] {
  return times(count, (index) => `# Chapter ${index}\n\n${cell(`console.log(${index} + 1);`)}`);
}

export function manyCells(count: number): string[] {
  const one = (index: number): string =>
    cell(`const n${index} = ${index};\nconsole.log(n${index} + 1);`);
  return [`# Cells\n\n${times(count, one).join("\nAnd then:\n\n")}`];
}

export function manyValues(count: number): string[] {
  const values = times(count, (index) => `The next is \`{ts} first + ${index}\`.`);
  return [`# Values\n\n${cell("const first = 1;")}\n${values.join("\n\n")}\n`];
}

/** The fifteen cases, and a cell that takes several times as long as the baseline. */
export const slowCases: string = `${fifteenCases}
${cell("await new Promise((done) => setTimeout(done, 2000));")}`;

export function longTable(rows: number): string[] {
  const code = `import { table } from "lost-reply/notebook";
table(Array.from({ length: ${rows} }, (_, n) => ({ n, square: n * n, name: "row " + n })));`;
  return [`# A table\n\n${cell(code)}`];
}
