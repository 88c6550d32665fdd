// The report passes every check, so a bad page has to show that each of them can fail.
import { expect, test } from "vitest";
import {
  axeViolations,
  brokenLinks,
  missingItems,
  openDisclosures,
  sidewaysScroll,
} from "./testing/checks.ts";
import { describeInChromium } from "./testing/chromium.ts";

const pageOf = (html) => `data:text/html,${encodeURIComponent(html)}`;

describeInChromium("the checks of a page", (open) => {
  test("see a request and both kinds of error", async () => {
    const { requests, errors } = await open(
      pageOf(`
        <link rel="stylesheet" href="http://report.invalid/a.css">
        <script>console.error("logged"); throw new Error("thrown")</script>`),
    );
    expect(requests).toContain("http://report.invalid/a.css");
    expect(errors).toEqual(expect.arrayContaining(["logged", "thrown"]));
  });

  test("see poor contrast that only dark mode has", async () => {
    const url = pageOf("<style>@media (prefers-color-scheme: dark) {p {color: #eee}}</style><p>Hi");
    const contrast = expect.stringContaining("color-contrast");
    const light = await open(url, { colorScheme: "light" });
    const dark = await open(url, { colorScheme: "dark" });
    expect(await axeViolations(light.page)).not.toContainEqual(contrast);
    expect(await axeViolations(dark.page)).toContainEqual(contrast);
  });

  test("see a wide element once its disclosure is open", async () => {
    const { page } = await open(pageOf('<details><p style="width: 2000px">Wide</p></details>'));
    expect(await sidewaysScroll(page)).toEqual([]);
    await openDisclosures(page);
    expect(await sidewaysScroll(page)).toEqual([expect.stringContaining("Wide")]);
  });

  test("see a link that leads nowhere", async () => {
    const links = ["#a", "#a:state", "#b", "#b:state"].map((href) => `<a href="${href}">x</a>`);
    const { page } = await open(pageOf(`<p id="a">${links.join("")}`));
    expect(await brokenLinks(page)).toEqual(["#b", "#b:state"]);
  });

  test("see a figure that is hidden, drawn by a script or absent", async () => {
    const url = pageOf(`<section data-chapter="c">
      <div data-item="shown"><svg></svg></div><div data-item="hidden" hidden><svg></svg></div>
      <div data-item="scripted"><script>document.write("<svg></svg>")</script></div>`);
    const { page } = await open(url, { javaScriptEnabled: false });
    const items = ["shown", "hidden", "scripted", "absent"].map((key) => ({ chapter: "c", key }));
    expect(await missingItems(page, items)).toEqual(["c hidden", "c scripted", "c absent"]);
  });
});
