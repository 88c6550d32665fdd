import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const count = (text, part) => text.split(part).length - 1;

// We rely on the comment that esbuild writes above each file's code. esbuild does not promise it.
test("each import.meta.url in the bundle names the source that it was written in", () => {
  const script = `import fs from "node:fs";
    import { bundleGenerator } from ${JSON.stringify(new URL("./bundle-generator.js", import.meta.url))};
    const dir = new URL(".", await bundleGenerator());
    for (const name of fs.readdirSync(dir)) console.log(fs.readFileSync(new URL(name, dir), "utf8"));`;
  const options = { encoding: "utf8", maxBuffer: 1e8 };
  const bundle = execFileSync(process.execPath, ["--input-type=module", "-e", script], options);
  const sources = new URL("../", import.meta.url).href;
  const urls = bundle.match(/"file:[^"]+"/g).map((text) => JSON.parse(text));
  const own = new Set(urls.filter((url) => url.startsWith(sources)));
  expect(own).toContain(`${sources}report/package-info.ts`);
  expect(own).toContain(`${sources}report/render/chart/chart-thread.ts`);
  for (const url of own) {
    const written = readFileSync(new URL(url), "utf8").replaceAll('"import.meta.url"', "");
    expect(count(bundle, `"${url}"`), url).toBeLessThanOrEqual(count(written, "import.meta.url"));
  }
  // These would give the bundle's folder, which only the entry point wants.
  expect(bundle.match(/import\.meta\.(dirname|filename)/g)).toHaveLength(1);
});
