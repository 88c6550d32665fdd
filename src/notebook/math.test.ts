import { expect, test } from "vitest";
import { notebook, project, textAt } from "../report/testing/project.ts";
import { math } from "./math.ts";

test("only the dollars that the author wrote start a formula", () => {
  expect(math`${"$5 <b>"} and \$6: $p = ${0.5}\%$`.parts).toEqual([
    "$5 <b> and $6: ",
    "p = {0.5}\\%",
    "",
  ]);
  expect(() => math`$x`).toThrow("never closed");
  expect(() => math`$${"\\frac"}$`).toThrow("Only a number");
  expect(() => math("$x$")).toThrow("with backticks");
});

test("a number is one piece of its formula, and neither a failed value nor an empty formula passes", () => {
  expect(math`$x^${10} ${1e-7} ${-2.5e21}$`.parts[1]).toBe(
    "x^{10} {1\\times10^{-7}} {-2.5\\times10^{21}}",
  );
  expect(() => math`$${Number.NaN}$`).toThrow("a failed calculation");
  expect(() => math`${1 / 0} ms`).toThrow("a failed calculation");
  expect(() => math`$$x$$`).toThrow("This formula is empty");
});

test("a negative base of a power gets parentheses, in a caption and in prose", async () => {
  expect(math`$${-3}^2 + ${3}^2 + (${-3})^2 + ${-3}$`.parts[1]).toBe(
    "{(-3)}^2 + {3}^2 + ({-3})^2 + {-3}",
  );
  const { html } = await project(
    "$0{`{ts} -3`}^2 + `{ts} 3`^2 + `{ts} -4` + `{ts} '(-5)'`^2$",
  ).build();
  expect(textAt(html, "id", "ch-a")).toContain("0(−3)2+32+−4+(-5)2");
});

test("a marked caption or heading is typeset with the report's macros, and a string is not", async () => {
  const code = `import { math } from "lost-reply/notebook";
table([{ a: 1, b: 2 }], { caption: math\`<i> $\\E$\`, columns: { a: "$x$", b: math\`$y^2$\` } });
listing("x", { language: "text", caption: math\`$z$\` });`;
  const report = project(`$\\def\\E{71}$\n\n${notebook(code, "hide")}`);
  const { html, items } = await report.build();
  expect(html).toContain("&lt;i&gt; <math><mn>71</mn></math></figcaption>");
  expect(html).toMatch(/>\$x\$<\/th><th[^>]*><math><msup><mi>y/);
  expect(html).toContain("<figcaption><math><mi>z</mi></math></figcaption>");
  expect(items["table: <i> $\\E$"].columns).toEqual(["$x$", "$y^2$"]);
  expect((await report.verify()).outcome).toBe("verified");
  report.write("chapters/1-a.md", notebook(code));
  expect(await report.failure()).toMatch(/^1-a\.md:4:1: .*\\E/);
});
