import { rootCertificates } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { listChapters } from "../read/list-chapters.ts";
import { readChapter } from "../read/read-chapter.ts";
import { cell, notebook, project } from "../testing/project.ts";
import { bundleChapter } from "./bundle.ts";
import { chapterModule } from "./chapter-module.ts";

test.each([
  [false, cell("console.log(1);")],
  [false, notebook("table([{ n: 1 }]);")],
  [true, cell("const get = fetch;")],
  [true, cell('(globalThis as any)["fe" + "tch"];')],
  [true, cell('import { get } from "node:https";\nconsole.log(get);')],
  [true, cell('import { get } from "./helper.ts";\nconsole.log(get);')],
  [true, cell('import { probe } from "lost-reply/probe";\nconsole.log(probe);')],
])("is %s for %j", async (expected, text) => {
  const report = project({ "1-a.md": text, "helper.ts": "export const get = fetch;" });
  const module = chapterModule(await readChapter(listChapters(report.chaptersDir)[0]));
  const bundle = await bundleChapter(module, report.path("bundle"), () => {});
  expect(bundle.mayUseNetwork).toBe(expected);
});

test("a chapter that may use the network gets the user's certificates", async () => {
  const report = project(
    cell("console.log(process.env.NODE_EXTRA_CA_CERTS?.endsWith('own.pem'));"),
  );
  report.write("own.pem", rootCertificates[0]);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", report.path("own.pem"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(Object.values((await report.build()).items)).toEqual([{ kind: "output", text: "true" }]);
});
