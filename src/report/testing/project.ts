import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parse } from "parse5";
import { onTestFinished } from "vitest";
import { ChapterError, describeFailure } from "../base/problem.ts";
import { build } from "../build.ts";
import { withWorkspace } from "../execute/workspace.ts";
import { freshStages, generate } from "../pipeline/generate.ts";
import { listChapters } from "../read/list-chapters.ts";
import { verify } from "../verify/verify.ts";

/** A `ts` fence. As a chapter's first block, its code starts on line 2. */
export function cell(code, options = "") {
  return `\`\`\`ts${options && ` ${options}`}\n${code}\n\`\`\`\n`;
}

/** A cell whose code, which starts on its line 3, may use the whole notebook. */
export function notebook(code, options = "") {
  const names = "chart, claim, figure, file, listing, region, table, widget";
  return cell(`import { ${names} } from "lost-reply/notebook";\n${code}`, options);
}

function runChapters(settings) {
  const stages = { ...freshStages, checkTypes: async () => {}, pageAssets: async () => ({}) };
  return withWorkspace(async (workspace) => {
    const files = listChapters(settings.chaptersDir);
    const { falseClaims } = await generate(files, { ...settings, workspace }, stages);
    if (falseClaims) throw falseClaims;
  });
}

/** A temporary folder with these files in its `chapters/`. A string is the one chapter, 1-a.md. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "report-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const chaptersDir = join(dir, "chapters");
  const settings = { chaptersDir, timeoutSeconds: 60 };
  async function messageOf(work) {
    const error = await work.then(
      () => new Error("The build passed."),
      (reason) => reason,
    );
    if (!(error instanceof ChapterError)) throw error;
    return describeFailure(error).replaceAll(`${chaptersDir}/`, "").replaceAll(`${dir}/`, "");
  }
  const self = {
    dir,
    chaptersDir,
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    write(name, content) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), content);
    },
    async build(options = {}) {
      const folders = { outDir: join(dir, "build"), runsDir: join(dir, "runs") };
      const built = await build({ ...settings, ...folders, ...options });
      return {
        ...built,
        html: readFileSync(built.pagePath, "utf8"),
        manifest: JSON.parse(readFileSync(join(dirname(built.pagePath), "manifest.json"), "utf8")),
        items: Object.assign({}, ...Object.values(built.results.chapters)),
      };
    },
    /** What the command would print for a build that must fail, without the folder's name. */
    failure: (options = {}) => messageOf(self.build(options)),
    /** The same for a fault that shows as a cell runs, without the type check and the page. */
    runFailure: () => messageOf(runChapters(settings)),
    verify: (options = {}) =>
      verify({ ...settings, publishedPath: join(dir, "build/index.html"), ...options }),
  };
  mkdirSync(chaptersDir);
  const entries = Object.entries(typeof files === "string" ? { "1-a.md": files } : files);
  for (const [name, content] of entries) self.write(join("chapters", name), content);
  return self;
}

function nodesIn(node) {
  return [node, ...((node.content ?? node).childNodes ?? []).flatMap(nodesIn)];
}

const attribute = (node, name) => node.attrs?.find((each) => each.name === name)?.value;

/** The text of the first element with this attribute value, as a browser would read it. */
export function textAt(html, name, value) {
  const element = nodesIn(parse(html)).find((node) => attribute(node, name) === value);
  return nodesIn(element)
    .map((node) => node.value ?? "")
    .join("");
}

export function attributesIn(html, name) {
  return nodesIn(parse(html)).flatMap((node) => attribute(node, name) ?? []);
}

/** Code that acts as a simulator's case: it makes a folder in `runs/` and names it to the host. */
export function fakeCase(name, content = "rows") {
  return `{
  const fs = await import("node:fs");
  const host = (globalThis as any)[Symbol.for("lost-reply.host")];
  fs.mkdirSync(host.runsDir + "/${name}", { recursive: true });
  fs.writeFileSync(host.runsDir + "/${name}/trace.json", "${content}");
  host.recordCaseDir(host.runsDir + "/${name}");
}`;
}
