import { expect, test } from "vitest";
import { liveCell } from "./live-cell.ts";

const [FIFTEEN, KEY, RECEIPT, LEASE] = [0, 1, 3, 5];

/** What a cell's own results and its built ones show, leaving out captions and links. */
function bothResults(cell) {
  const parts = ":is(.claim p, .evidence code, td, th, samp, svg text, .steps li)";
  return [".live-results", ".live-results ~ *"].map((where) =>
    Array.from(cell.querySelectorAll(`${where} ${parts}`), (part) => part.textContent),
  );
}

export function liveReportSuite(open, report) {
  test("every unedited live cell gives the build's results", async () => {
    const { page } = await open(report.url);
    const cells = await page.evaluate(() => document.querySelectorAll("[data-live]").length);
    expect(cells).toBe(7);
    for (let index = 0; index < cells; index++) {
      await liveCell(page, index).run();
      const [own, built] = await liveCell(page, index).inCell(bothResults);
      expect(own.length).toBeGreaterThan(1);
      expect(own).toEqual(built);
    }
  });

  test("the table and the claims of the fifteen cases follow an edit", async () => {
    const cell = liveCell((await open(report.url)).page, FIFTEEN);
    const code = await cell.textOf("pre code");
    const shown = await cell.run(code.replace("resubmit: true", "resubmit: false"));
    expect(shown.match(/0 \(lost\)/g)).toHaveLength(4);
    expect(await cell.status()).toContain("3 claims are false");
  });

  test("wrong answers to the exercises fail, and say why", async () => {
    const { page } = await open(report.url);
    const memory = "let saved; $& saved ??= yield* freshId();";
    for (const [index, edits, message] of [
      [
        KEY,
        [
          ["function* pass(job: Job): Pass {", memory],
          ["= yield* freshId();\n  return", "= saved;\n  return"],
        ],
        "outlives its pass",
      ],
      [KEY, [["yield* freshId()", '"one key"']], "areDifferent: false"],
      [
        KEY,
        [
          [/^/, "const id = Math.random();"],
          ["yield* freshId()", "row.key + id"],
        ],
        "areSaved: false",
      ],
      [
        LEASE,
        [["{ id: 1, until: 0 }, {", "{ id: 1, until: { below: time + 30 } }, {"]],
        "Receipts are off",
      ],
      [
        KEY,
        [["yield* freshId()", "row.key; freshId()"]],
        "Line 4: This step is made and never run",
      ],
      [KEY, [["const row", 'return "finished"; $&']], "its row does not say done"],
      [
        RECEIPT,
        [
          [/const isNew = [^;]*;/, "const isNew = !set.has(key); set.add(key);"],
          [/^/, "const set = new Set();"],
        ],
        "outlives its pass",
      ],
      [
        RECEIPT,
        [['yield* transaction("effect"', 'transaction("effect"']],
        "Write yield* before it",
      ],
      [LEASE, [["isMine ?", "true ?"]], "Receipts are off"],
    ]) {
      const cell = liveCell(page, index);
      const start = await cell.textOf("pre code");
      const code = edits.reduce((text, [from, to]) => text.replace(from, to), start);
      expect(await cell.run(code)).toContain(message);
      expect(await cell.status()).toMatch(/The run failed|claims? (is|are) false/);
    }
  });

  test("a receipt that ignores the key is no solution", async () => {
    const cell = liveCell((await open(report.url)).page, RECEIPT + 1);
    await cell.run((await cell.textOf("pre code")).replace("request.key", "request.tenant"));
    expect(await cell.textOf(".claim.false p")).toContain("Two orders reserve two parts");
  });

  test("a solution passes in the cell of its exercise", async () => {
    const { page } = await open(report.url);
    await liveCell(page, KEY).run(await liveCell(page, KEY + 1).textOf("pre code"));
    expect(await liveCell(page, KEY).status()).toContain("Every claim holds");
  });
}
