import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

// The released ids of chapters, headings, tables and figures. People have linked to them, so
// take one off the list only when the thing itself leaves the report.
const list = new URL("released-ids.txt", import.meta.url);

export function releasedIdsSuite(open, report) {
  test("every released id is still in the page", async () => {
    const ids = readFileSync(list, "utf8").trim().split(/\s+/);
    const { page } = await open(report.url);
    const missing = await page.evaluate(
      (all) => all.filter((id) => !document.getElementById(id)),
      ids,
    );
    expect(missing).toEqual([]);
  });
}
