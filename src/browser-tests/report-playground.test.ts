import { describe } from "vitest";
import { chapterOfOurReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { playgroundBoardSuite } from "./testing/playground-board-suite.ts";
import { playgroundSuite } from "./testing/playground-suite.ts";

const report = chapterOfOurReport("14-playground.md");

describeInChromium("the report", (open) => {
  describe("playground", () => playgroundSuite(open, report));
  describe("playground board", () => playgroundBoardSuite(open, report));
});
