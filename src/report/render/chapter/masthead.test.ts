import { expect, test } from "vitest";
import { project, textAt } from "../../testing/project.ts";

const withFrontMatter = (yaml) => project(`---\n${yaml}\n---\n# Storms\n`);

test("shows the author, the date and a link to the source", async () => {
  const yaml = "author: A <b> team\ndate: 2020-01-02\nsource: https://example.com/storms";
  const { html } = await withFrontMatter(yaml).build();
  expect(textAt(html, "class", "masthead")).toBe(
    "StormsA <b> team · 2020-01-02 · example.com/storms",
  );
  expect(html).toContain('<a href="https://example.com/storms">');
});

test.each(["author: [Ops, QA]", "Authors:\n  - name: Ops\n  - QA"])("joins %j", async (yaml) => {
  expect(textAt((await withFrontMatter(yaml).build()).html, "class", "byline")).toBe("Ops, QA");
});

test.each(["javascript:alert(1)", "example.com/a", "https://me:token@example.com/a"])(
  "refuses the source %s",
  async (source) => {
    expect(await withFrontMatter(`lang: en\nsource: ${source}`).failure()).toContain(
      '1-a.md:3:1: "source" must be a web address',
    );
  },
);
