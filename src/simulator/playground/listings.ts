// Finds the source text of each protocol by the names of its functions. This must run while the
// report is built, because the page's script is minified and has lost those names.
import { handlersOf } from "../language/rules.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";

/** `pass`, `record`, and each handler under its name. */
type Parts = Readonly<Record<"pass" | "record" | "reserve" | (string & {}), readonly string[]>>;

export interface Listings {
  /** Source text by function name. Protocols share most of it. */
  readonly sources: Readonly<Record<string, string>>;
  /** The same with syntax colours. The build replaces each `$highlight` object with HTML. */
  readonly coloured?: Readonly<Record<string, string | { $highlight: string; text: string }>>;
  /** By protocol name, the functions that make up each part: none where no source was given. */
  readonly parts: Readonly<Record<string, Parts>>;
}

/** Picks from `sources`, by function name, each protocol's generators and the ones that they call. */
export function playgroundListings(
  protocols: readonly ProtocolChoice[],
  sources: Readonly<Record<string, string>>,
): Listings {
  const texts = new Map(Object.entries(sources));
  const namesFor = (generator: { name: string } | undefined): string[] =>
    generator && texts.has(generator.name) ? withCallees(generator.name, texts) : [];
  const parts = protocols.map(resolveProtocol).map(({ name, sender, receiver }) => {
    const generators = {
      reserve: undefined,
      ...handlersOf(receiver),
      pass: sender.pass,
      record: sender.record,
    };
    const named = Object.entries(generators).map(([part, generator]) => [
      part,
      namesFor(generator),
    ]);
    return [name, Object.fromEntries(named) as Parts] as const;
  });
  const used = new Set(parts.flatMap(([, names]) => Object.values(names).flat()));
  const kept = [...texts].filter(([name]) => used.has(name));
  return {
    sources: Object.fromEntries(kept),
    coloured: Object.fromEntries(kept.map(([name, text]) => [name, { $highlight: "ts", text }])),
    parts: Object.fromEntries(parts),
  };
}

/** Functions that take steps come before those that only hold a transaction's statements. */
function withCallees(root: string, texts: ReadonlyMap<string, string>): string[] {
  const names = new Set([root]);
  for (const name of names) {
    for (const [, callee = ""] of texts.get(name)?.matchAll(/(?<![.\w])(\w+)\(/g) ?? []) {
      if (/yield\*|\btransaction\(/.test(texts.get(callee) ?? "")) names.add(callee);
    }
  }
  const takesSteps = (name: string): boolean =>
    name === root || /\b(transaction|call|answer)\(/.test(texts.get(name) ?? "");
  return [...names].sort((a, b) => Number(takesSteps(b)) - Number(takesSteps(a)));
}
