import { describe } from "vitest";
import { ourReport } from "./testing/built-report.ts";
import { describeInChromium } from "./testing/chromium.ts";
import { demoSuite } from "./testing/demo-suite.ts";
import { downloadsSuite } from "./testing/downloads-suite.ts";
import { pageSuite } from "./testing/page-suite.ts";
import { releasedIdsSuite } from "./testing/released-ids-suite.ts";

const report = ourReport();

describeInChromium("the report", (open) => {
  describe("page", () => pageSuite(open, report));
  describe("downloads", () => downloadsSuite(open, report));
  describe("published links", () => releasedIdsSuite(open, report));
  describe("first screen", () => demoSuite(open, report));
});
