import { parse, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { sha256 } from "../../common/sha256.ts";

export type Node = Tree.Node;

/** Only parses. Nothing in the page is ever run or fetched. */
export function parsePage(html: string): Node {
  return parse(html, { sourceCodeLocationInfo: true });
}

/** Embedded files are most of a large page, and the parser is slow on them. */
export function withFilesHashed(html: string): string {
  return html.replace(
    /((?:src|href)="data:[\w/+.-]+;base64,)([\w+/=]*)/g,
    (_, start: string, content: string) => start + sha256(content),
  );
}

export function attribute(node: Node, name: string): string | undefined {
  return "attrs" in node ? node.attrs.find((each) => each.name === name)?.value : undefined;
}

export function textOf(node: Node): string {
  return "value" in node ? node.value : "";
}

/**
 * Visits nodes in the order of the page. `visit` returns what the node's children inherit, or
 * `undefined` to skip them. A loop, because a foreign file may nest deeper than the call stack.
 */
export function walk<T>(
  root: Node,
  start: T,
  visit: (node: Node, inherited: T) => T | undefined,
): void {
  const pending: [Node, T][] = [[root, start]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, inherited] = next;
    const passed = visit(node, inherited);
    if (passed === undefined || !("childNodes" in node)) continue;
    const children = "content" in node ? node.content.childNodes : node.childNodes;
    for (const child of children.toReversed()) pending.push([child, passed]);
  }
}

export function findNode(root: Node, matches: (node: Node) => boolean): Node | undefined {
  let found: Node | undefined;
  walk(root, true, (node) => {
    if (!found && matches(node)) found = node;
    return found ? undefined : true;
  });
  return found;
}
