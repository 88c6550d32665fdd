import { expect, test } from "vitest";
import { attributesIn, notebook, project, textAt } from "../../testing/project.ts";

const chapter = (frontMatter, text) => `---\n${frontMatter}\n---\n${text}\n`;

test("parts and appendices are numbered, in the contents and in the page", async () => {
  const { html } = await project({
    "0-front.md": "# Book\n\nSee @sec-terms and @sec-two.",
    "1-one.md": chapter("part: Understand", "# One"),
    "2-two.md": chapter("part: Do <it>", "# Two"),
    "3-more.md": chapter("appendix: true\ntitle: More", "Text."),
    "4-terms.md": "# Terms",
  }).build();
  expect(textAt(html, "class", "sidebar").replaceAll("\n", "|")).toContain(
    "Book|Part 1: UnderstandOne|Part 2: Do <it>Two|AppendicesMore|Terms",
  );
  expect(attributesIn(html, "data-number").join("")).toBe("12AB".repeat(3));
  expect(textAt(html, "id", "ch-two")).toMatch(/^Part 2: Do <it>Two/);
  expect(textAt(html, "id", "ch-front")).toContain("See Appendix B and Chapter 2.");
});

test("an appendix cannot choose its letter", async () => {
  expect(await project(chapter("appendix: C", "# A")).failure()).toMatch(
    /^1-a\.md:2:1: "appendix" must be true or false/,
  );
});

test("ids survive an edit above them, and a new number for the file", async () => {
  const block = (name) =>
    `## ${name}\n\n| ${name} |\n|---|\n| 1 |\n\n\`\`\`ts\nclaim("${name}", 1, 1);\n` +
    `table([{ a: 1 }], { caption: "${name}" });\n\`\`\`\n\n`;
  const start = `# A\n\n${notebook("")}\n`;
  const before = await project({ "1-a.md": start + block("Old") }).build();
  const after = await project({ "7-a.md": start + block("New") + block("Old") }).build();
  const idsOfOld = ({ html }) =>
    attributesIn(html, "id").filter(
      (id) => /^ch-a./.test(id) && textAt(html, "id", id).includes("Old"),
    );
  expect(idsOfOld(before)).toHaveLength(4);
  expect(idsOfOld(after)).toEqual(idsOfOld(before));
  expect(attributesIn(before.html, "id")).toContain("ch-a.claim-1");
});
