import { describe } from "vitest";
import { backSuite } from "./testing/back-suite.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { describeInFirefox } from "./testing/firefox.ts";
import { readingSuite } from "./testing/reading-suite.ts";
import { sampleReport } from "./testing/sample-report.ts";

describe("any report", () => {
  const report = sampleReport();
  describeInChromium("reading", (open) => {
    backSuite(open, report);
    readingSuite(open, report);
  });
  describeInFirefox("reading", (open) => backSuite(open, report));
});
