// One file, so that the real report is built once for all of these suites.
import { describe } from "vitest";
import { builtReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { demoSuite } from "./testing/demo-suite.ts";
import { downloadsSuite } from "./testing/downloads-suite.ts";
import { describeInFirefox } from "./testing/firefox.ts";
import { liveReportSuite } from "./testing/live-report-suite.ts";
import { pageSuite } from "./testing/page-suite.ts";
import { playgroundBoardSuite } from "./testing/playground-board-suite.ts";
import { playgroundLinksSuite } from "./testing/playground-links-suite.ts";
import { playgroundSuite } from "./testing/playground-suite.ts";
import { releasedIdsSuite } from "./testing/released-ids-suite.ts";
import { stepperSuite } from "./testing/stepper-suite.ts";

const report = builtReport();

describeInFirefox("the report's live cells", (open) => liveReportSuite(open, report));

describeInChromium("the report", (open) => {
  describe("live cells", () => liveReportSuite(open, report));
  describe("page", () => pageSuite(open, report));
  describe("downloads", () => downloadsSuite(open, report));
  describe("published links", () => releasedIdsSuite(open, report));
  describe("playground", () => playgroundSuite(open, report));
  describe("first screen", () => demoSuite(open, report));
  describe("traces", () => stepperSuite(open, report));
  describe("playground board", () => playgroundBoardSuite(open, report));
  describe("playground links", () => playgroundLinksSuite(open, report));
});
