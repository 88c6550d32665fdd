// How a reader checks the page.
import { packageEngines } from "../../../common/package-info.ts";
import { escapeHtml, tag } from "../draft/html.ts";
import { codeBlock } from "../outputs/code.ts";

export interface SourceArchive {
  zip: Buffer;
  /** What to run in the unpacked folder. */
  commands: string[];
}

/** `address` is where the front matter says that the source is. */
export function renderRerun(address: string | undefined, archive?: SourceArchive): string {
  const link = (words: string): string => (address ? tag("a", { href: address }, words) : words);
  const node = `You need Node.js ${tag("code", {}, escapeHtml(packageEngines))}.`;
  if (!archive) {
    return `<p>To check this report yourself, get ${link("the report’s source")}. ${node}
Run this in the folder that holds its chapters and <code>build</code>:</p>
${listing(["npm ci", "npx --no lost-reply verify build"])}
<p>This reruns the chapters and compares them with the published files. To check the copy that
you are reading, save it and give its path in place of <code>build</code>.</p>`;
  }
  const href = `data:application/octet-stream;base64,${archive.zip.toString("base64")}`;
  const download = tag("a", { href, download: "source.zip" }, "source.zip");
  const compare = `, or compare it with ${link("the source that the author publishes")}`;
  return `<p>This page carries its source. Put the page in an empty folder as <code>index.html</code>, and save
${download} beside it. ${node} Installing needs the network, and may need a C++ compiler. Then run:</p>
${listing(["unzip -q source.zip -d source", "cd source", ...archive.commands])}
<p>This reruns every chapter, and prints “Verified” if it gets this very page. That shows only that the page and its
source agree: whoever made one could make the other. So read the code too, before you run it${address ? compare : ""}.</p>`;
}

function listing(commands: string[]): string {
  return tag("div", { class: "code" }, codeBlock(commands.join("\n"), ""));
}
