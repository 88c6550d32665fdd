import { escapeHtml, tag } from "./html.ts";

// The command names the folder, so that a reader sees where to put the path of a saved copy.
const commands = "npm ci\nnpx --no lost-reply verify build";

/** How a reader checks this page. `source` is the web address in the front matter. */
export function renderRerun(source: string | undefined): string {
  const words = "the report’s source";
  return [
    tag(
      "p",
      {},
      `To check this report yourself, get ${source ? `<a href="${escapeHtml(source)}">${words}</a>` : words}. `,
      "Then, with Node.js installed, run this in the folder that holds its chapters and <code>build</code>:",
    ),
    tag("div", { class: "code" }, tag("pre", { tabindex: 0 }, tag("code", {}, commands))),
    tag(
      "p",
      {},
      "This reruns the chapters and compares them with the published files. To check the copy that ",
      "you are reading, save it and give its path in place of <code>build</code>.",
    ),
  ].join("\n");
}
