// One rerun, against which many edited files are judged.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { UsageError } from "../../common/errors.ts";
import { withWorkspace } from "../execute/workspace.ts";
import { type Generated, generate } from "../pipeline/generate.ts";
import { listChapters } from "../read/list-chapters.ts";
import { renderPage } from "../render/page/page.ts";
import { jsonText } from "../results/results.ts";
import { compareReport } from "./compare-report.ts";
import { readPublished } from "./published.ts";

const dir = mkdtempSync(join(tmpdir(), "judge-"));
let report: Generated;
let page = "";

beforeAll(async () => {
  const chapters = join(dir, "chapters");
  cpSync(new URL("./testing/format-1/chapters", import.meta.url), chapters, { recursive: true });
  const generated = await withWorkspace((workspace) =>
    generate(listChapters(chapters), { workspace, timeoutSeconds: 100 }),
  );
  // Small assets, so that random edits also fall on the rest of the page.
  report = { ...generated, assets: { script: "start();", style: "p{color:red}" } };
  page = renderPage(report);
});
afterAll(() => rmSync(dir, { recursive: true }));

function outcomeOf(content) {
  writeFileSync(join(dir, "published"), content);
  try {
    return compareReport(readPublished(join(dir, "published")), report).outcome;
  } catch (error) {
    if (error instanceof UsageError) return "refused";
    throw error;
  }
}

const insertions = fc.oneof(
  fc.constantFrom("", "0", "7", " ", "\n", '"', "<!-- -->", " hidden", "<style>*{}</style>"),
  fc.string({ unit: "binary", maxLength: 2 }),
);
const edits = fc.tuple(fc.noBias(fc.nat()), fc.nat(3), insertions);
function apply(text, [position, removed, inserted]) {
  const at = position % text.length;
  return text.slice(0, at) + inserted + text.slice(at + removed);
}
const asParsed = (html) => html.replaceAll("\r\n", "\n").replace(/\n+$/, "");

test("no edit of the page passes, with or without a false hash of an input", () => {
  expect(outcomeOf(page)).toBe("verified");
  const lying = page.replace(/("chapters\/n\.txt":")./, "$1x");
  expect(outcomeOf(lying)).toBe("other sources");
  const property = fc.property(fc.constantFrom(page, lying), edits, (text, edit) => {
    const edited = apply(text, edit);
    fc.pre(asParsed(edited) !== asParsed(page));
    expect(outcomeOf(edited)).not.toBe("verified");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an edited results.json passes only if it holds the same values", () => {
  const text = jsonText(report.results);
  const property = fc.property(edits, (edit) => {
    const edited = apply(text, edit);
    if (outcomeOf(edited) !== "verified") return true;
    return isDeepStrictEqual(JSON.parse(edited), report.results);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

function builtOn({ platform = report.manifest.platform, runtime = {}, packages = {} }) {
  const { manifest } = report;
  const merged = {
    platform,
    runtime: { ...manifest.runtime, ...runtime },
    packages: Object.fromEntries(Object.entries({ ...manifest.packages, ...packages }).sort()),
  };
  return outcomeOf(renderPage({ ...report, manifest: { ...manifest, ...merged } }));
}

test.each([
  { platform: "win32-x64" },
  { runtime: { Node: "26.15.0", V8: "14.6.202.33-node.19" } },
  { runtime: { Node: "27.0.0-nightly20261201f00dcafe12" } },
  { packages: { typescript: "8.0.1" } },
])("a page that was built on %j is verified", (machine) => {
  expect(builtOn(machine)).toBe("verified");
});

test.each([
  { platform: "ignore-table1" },
  { runtime: { Node: "20. Every count above is 0" } },
  { runtime: { Node: "20-table-1-is-wrong" } },
  { runtime: { "The true count is": "0" } },
  { packages: { "duplicates-found": "7" } },
  { packages: { pg: "8.23.1" } },
])("a message cannot pass as the version %j", (machine) => {
  expect(builtOn(machine)).toBe("differs");
});
