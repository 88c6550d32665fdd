import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../simulator/testing/host.ts";

export function downloadsSuite(open, report) {
  test("a reader can save the source and the probe from the page, and use both", async () => {
    const { page } = await open(report.url);
    const cwd = scratchDir();
    for (const name of ["source.zip", "lost-reply-probe.mjs"]) {
      const saved = page.waitForEvent("download");
      await page.click(`a[download="${name}"]`);
      await (await saved).saveAs(join(cwd, name));
    }
    const output = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" });
    expect(output("unzip", "-l", "source.zip")).toContain("chapters/04-fifteen-cases.md");
    expect(output(process.execPath, "lost-reply-probe.mjs", "--help")).toContain("--database");
  });
}
