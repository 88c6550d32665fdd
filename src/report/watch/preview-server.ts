import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import deferred from "p-defer";
import { UsageError } from "../../common/errors.ts";
import { LOOPBACK } from "../../common/loopback.ts";
import { count } from "../../common/wording.ts";
import { escapeHtml, tag } from "../render/draft/html.ts";
import { type Report, renderPage } from "../render/page/page.ts";

/** Reloads the page when the server has a newer one. */
const liveScript: string = `new EventSource("/events").onmessage = ({ data }) => {
  if (data !== document.body.dataset.edition) location.reload();
};`;

const emptyPage = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Lost Reply</title>
<body>
<script>${liveScript}</script>
</body>
</html>
`;

const errorStyle =
  "position:fixed;inset:auto 0 0;z-index:9;margin:0;max-height:70vh;overflow:auto;padding:1rem 1.5rem;" +
  "border-radius:0;border-top:4px solid #d55e00;background:#2b1710;color:#fff;font:14px/1.5 monospace";

interface PreviewServer {
  url: string;
  /** Returns the page. */
  showReport(report: Report): string;
  /** Shows an error over the last good page. */
  showError(text: string): void;
  close(): void;
}

export async function startPreview(port: number): Promise<PreviewServer> {
  const listeners = new Set<ServerResponse>();
  let page = emptyPage;
  let [edition, served] = ["", ""];
  const firstEdition = deferred();

  function publish(overlay: string): void {
    edition = randomUUID();
    // The overlay comes last, because the page finds the reader's place by counting elements.
    served = page
      .replace("\n<body>\n", `\n<body data-edition="${edition}">\n`)
      .replace(/<\/body>\n<\/html>\n$/, (end) => overlay + end);
    for (const listener of listeners) listener.write(`data: ${edition}\n\n`);
    firstEdition.resolve();
  }

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Another site could point its own name at 127.0.0.1, and so read a draft.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) {
      response.writeHead(403).end("Open the preview at 127.0.0.1.\n");
      return;
    }
    await firstEdition.promise;
    const path = request.url?.split("?")[0];
    response.setHeader("cache-control", "no-store");
    if (path === "/events") {
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write(`data: ${edition}\n\n`);
      listeners.add(response.on("close", () => listeners.delete(response)));
    } else if (path === "/" || path === "/index.html") {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(served);
    } else {
      response.writeHead(404).end("The preview is the one page at /.\n");
    }
  }

  const server = createServer(respond).listen(port, LOOPBACK);
  await once(server, "listening").catch((error: Error) => {
    throw new UsageError(
      `Cannot serve on port ${port}: ${error.message}. Choose another with --port.`,
    );
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    showReport(report) {
      page = renderPage(report, liveScript);
      publish(falseClaimsNotice(report));
      return page;
    },
    showError: (text) =>
      publish(tag("pre", { role: "alert", style: errorStyle }, escapeHtml(text))),
    close: () => server.close().closeAllConnections(),
  };
}

/** One line, so that it hides nothing of the page. */
function falseClaimsNotice({ rendered }: Report): string {
  const claims = rendered.flatMap(({ draft }) => draft.claims).filter(({ isFalse }) => isFalse);
  if (!claims[0]) return "";
  return tag(
    "p",
    { role: "alert", style: `${errorStyle};padding-block:0.4rem` },
    `A build would fail: ${count(claims.length, "false claim")}. `,
    tag("a", { href: `#${claims[0].id}`, style: "color:inherit" }, "Go to the first"),
  );
}
