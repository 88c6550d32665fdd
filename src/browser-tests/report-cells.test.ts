import { describe } from "vitest";
import { ourReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { describeInFirefox } from "./testing/firefox.ts";
import { liveReportSuite } from "./testing/live-report-suite.ts";
import { playgroundLinksSuite } from "./testing/playground-links-suite.ts";
import { stepperSuite } from "./testing/stepper-suite.ts";

const report = ourReport();

describeInFirefox("the report's live cells", (open) => liveReportSuite(open, report));

describeInChromium("the report", (open) => {
  describe("live cells", () => liveReportSuite(open, report));
  describe("traces", () => stepperSuite(open, report));
  describe("playground links", () => playgroundLinksSuite(open, report));
});
