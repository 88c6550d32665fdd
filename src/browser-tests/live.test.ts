import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cell, notebook } from "../report/testing/project.ts";
import { builtReport } from "./testing/built-report.ts";
import { axeViolations } from "./testing/checks.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { describeInFirefox } from "./testing/firefox.ts";
import { liveCell } from "./testing/live-cell.ts";

const start = `claim("Two", 1 + 1, 2);
chart({ data: { values: [{ n: 2 }] }, mark: "bar", encoding: { x: { field: "n", type: "quantitative" } } });`;
const report = builtReport((dir) => {
  mkdirSync(join(dir, "chapters"));
  writeFileSync(join(dir, "chapters/1-a.md"), `# A\n\n${notebook("")}\n${cell(start, "live")}`);
  return join(dir, "chapters");
});

function suite(open) {
  const openCell = async () => liveCell((await open(report.url, { offline: false })).page, 0);

  test("a claim follows an edit, a chart says that it does not, and Reset undoes both", async () => {
    const cell = await openCell();
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must be left out.
    const visible = () => cell.inCell((element) => element.innerText);
    const before = await visible();
    expect(await cell.run(start.replace("1 + 1", "1 + 2"))).toContain("observed: 3");
    expect(await cell.status()).toContain("from databases in memory. 1 claim is false.");
    expect(await visible()).toContain("This chart is from the build");
    expect(await visible()).not.toContain("observed value");
    await cell.press("Reset");
    expect(await visible()).toBe(before);
  });

  test.each([
    ["\n\nconst n: number = ;", "Line 3: "],
    ["const a = 1;\nconst a = 2;", "declar"],
    ["function f() {\n  throw new Error('No.');\n}\nf();", "Line 2: No."],
    ["\ntable(5);", "Line 2: table() takes an array"],
    ['import x from "left-pad";\nx();', 'Line 1: The page does not have the module "left-pad"'],
    ["for (;;) console.log('again');", "shows too much"],
    ["try { claim('Empty', undefined, undefined); } catch {}", "both sides had failed"],
  ])("an error is shown with its line: %j", async (code, message) => {
    const cell = await openCell();
    expect(await cell.run(code)).toContain(message);
    const line = /^Line (\d)/.exec(message)?.[1];
    if (line) expect((await cell.textOf(".failed")).trim()).toBe(code.split("\n")[line - 1].trim());
  });

  test("a cell's own names come before its chapter's imports", async () => {
    const code = `import { claim } from "lost-reply/notebook";
      const table = 5; claim("Five", table, 5);`;
    const cell = await openCell();
    await cell.run(code);
    expect(await cell.status()).toContain("Every claim holds");
  });

  test("an endless run can be stopped, and the cell runs again", async () => {
    const cell = await openCell();
    await cell.type("for (;;);");
    await cell.press("Run");
    await cell.press("Stop");
    expect(await cell.finished()).toContain("You stopped this run");
    expect(await cell.run("console.log({ a: [1] });")).toBe("{ a: [ 1 ] }");
  });

  test("a cell reaches no network, and shows only text and drawings", async () => {
    const seen = [];
    const server = createServer((request, response) => response.end(seen.push(request.url) && ""));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    const cell = await openCell();
    const shown = await cell.run(`
      await fetch("${url}/fetch").catch(() => console.log("refused"));
      try { importScripts("${url}/script"); } catch { console.log("refused"); }
      console.log("<b>text</b>");
      table([{ a: { text: "link", href: "javascript:1" } }]);
      figure('<svg onload="1"><script>1</script><style>*{}</style><a href="${url}"><circle r="1"/></a><image href="${url}/image"/></svg>');`);
    expect(shown).toContain("refused\nrefused\n<b>text</b>");
    const html = await cell.inCell((element) => element.querySelector(".live-results").innerHTML);
    expect(html).toContain("<circle");
    expect(html).not.toMatch(/<script|<style|<a |onload|javascript:/);
    expect(seen).toEqual([]);
  });
}

describeInFirefox("live cells", suite);
describeInChromium("live cells", (open) => {
  suite(open);

  test("without JavaScript, and in print, it is an ordinary cell", async () => {
    const text = (page) => page.locator("[data-live]").innerText();
    const plain = (await open(report.url, { javaScriptEnabled: false })).page;
    expect(await plain.locator("[data-live] button").count()).toBe(0);
    const { page } = await open(report.url);
    await liveCell(page, 0).run("console.log('mine');");
    for (const each of [plain, page]) await each.emulateMedia({ media: "print" });
    expect(await text(page)).toBe(await text(plain));
  });

  test("the keyboard can edit, run and leave the editor", async () => {
    const { page, errors } = await open(report.url);
    await page.getByRole("button", { name: "Edit" }).press("Enter");
    await page.getByLabel("The code of this cell").fill("console.log(42);");
    await page.keyboard.press("Control+Enter");
    expect(await liveCell(page, 0).finished()).toBe("42");
    await page.keyboard.press("Tab");
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe("Edit");
    expect([errors, await axeViolations(page)]).toEqual([[], []]);
  });
});
