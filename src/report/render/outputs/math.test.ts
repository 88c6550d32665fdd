import { expect, test } from "vitest";
import { attributesIn, project, textAt } from "../../testing/project.ts";

const tex = String.raw;
const shown = async (source) => textAt((await project(source).build()).html, "id", "ch-a");

test("only a report with a formula carries the style sheet for formulas", async () => {
  expect((await project("$x$").build()).html).toContain(".tml-overline");
  expect((await project("x").build()).html).not.toContain(".tml-overline");
});

test("equations are numbered through the chapters, and references lead to them", async () => {
  const { html } = await project({
    "1-a.md": tex`$$ a \label{eq:one} $$

$$
\begin{align} b \label{two} \\ c \nonumber \\ \label{star} d \tag{*} \\ e \end{align}
$$

By $\eqref{eq:one}$, $\ref{two}$, \eqref{star}, $\text{see \eqref{far}}$ and @eq-far.`,
    "2-b.md": tex`$$\begin{equation}\begin{split} f \label{far} \\ g \end{split}\end{equation}$$`,
  }).build();
  expect(textAt(html, "id", "ch-a").replace(/\s+/g, " ")).toContain(
    "a(1) b(2)cd(*)e(3) By (1), 2, (*), see (4) and Equation 4.",
  );
  expect(textAt(html, "id", "ch-b")).toContain("fg(4)");
  const targets = attributesIn(html, "href").filter((href) => href.startsWith("#eq-"));
  expect(targets).toEqual(["#eq-one", "#eq-two", "#eq-star", "#eq-far", "#eq-far"]);
  expect(attributesIn(html, "id")).toEqual(expect.arrayContaining(targets.map((t) => t.slice(1))));
});

test("a macro holds for the rest of its chapter, and may be defined again", async () => {
  const source = tex`$$
\newcommand{\E}[1]{\mathbb{E}[#1]} \def\k{7} \DeclareMathOperator{\Var}{Var}
$$

$\E{X} \k \Var$, $\newcommand{\E}{e} \E$, $\E$`;
  const { html } = await project(source).build();
  expect(textAt(html, "id", "ch-a")).toMatch(/𝔼\[X\]7\W*Var\W*, e, e/);
  expect(html.match(/<math\b/g)).toHaveLength(3);
});

test("a macro holds in later chapters, unless it holds a value", async () => {
  const first = "$\\def\\k{7} \\def\\v{`{ts} 1`} \\v$";
  const { html } = await project({
    "1-a.md": first,
    "2-b.md": "None.",
    "3-c.md": tex`$\k$`,
  }).build();
  expect(textAt(html, "id", "ch-c")).toContain("7");
  const other = project({ "1-a.md": first, "2-b.md": "$\\v + `{ts} 2`$" });
  expect(await other.failure()).toMatch(/^2-b.md:1:1: .* only in its own chapter/);
});

test("a value in a formula runs, and stays text", async () => {
  const source =
    '$x^`{ts} 6 * 7` + `{ts} -1.5`$ and\n\n$$\n\\frac{`{ts} "5% \\\\b <i> $"`}{\\text{of `{ts} 2`}}\n$$';
  const report = project(source);
  const { html, items } = await report.build();
  expect(textAt(html, "id", "ch-a")).toContain("x42+−1.5 and\n5% \\b <i> $of\u00a02");
  expect(Object.values(items).map(({ text }) => text)).toEqual(["42", "-1.5", "5% \\b <i> $", "2"]);
  expect(textAt(html, "data-item", "value: 6 * 7")).toBe("42");
  report.write("build/index.html", html.replace(">42<", ">43<"));
  expect((await report.verify()).outcome).toBe("differs");
});

test.each([
  [tex`the $n$th, 5$\times$, $2\times$10, $\mu$s`, "the nth, 5×, 2×10, μs"],
  ["当$x$为", "当x为"],
  ["```math\nx = `{ts} 2`\n```", "x=2"],
  [tex`$\DeclareMathOperator*{\best}{best} a * b$ $\best_x$`, /a∗b \W*best\W*x/],
])("typesets %j", async (source, text) => {
  expect(await shown(source)).toMatch(text);
});

test("a range of prices is no formula", async () => {
  expect(await shown("$`{ts} 1`-$`{ts} 2`")).toContain("$1-$2");
});

test.each([
  [tex`\begin{align} a \end{align}`, "1:1: This formula needs $$ around it."],
  ["$$ a \\tag{`{ts} 1`} $$", tex`1:1: In this formula: A \tag cannot hold a value`],
  ["$p = 5% + q$", "1:1: In this formula: % would hide the rest of its line."],
  [tex`$$ a = 1 \\ b = 2 $$`, tex`1:1: In this formula: \\ would not break the line here.`],
  [tex`$a \label{x}$`, tex`1:1: In this formula: A \label needs a line with a number`],
  [
    tex`$$ a \label{one} $$${"\n"}\eqref{on}`,
    '2:1: No equation has the label "eq-on". Did you mean',
  ],
  [tex`$$ a \label{x} $$${"\n"}$$ b \label{x} $$`, '2:1: "eq-x" is used twice.'],
  ["$$\na +\n  `{ts} missing`\n$$", "3:9: "],
  ["$\\def\\n{`{ts} 1`} x$", "1:9: This value would not be shown in any formula."],
])("refuses %j", async (source, message) => {
  expect(await project(source).failure()).toContain(`1-a.md:${message}`);
});
