// The protocols that a playground offers, and any sender of theirs with any receiver.
import { checkChoice } from "../../common/check-input.ts";
import type { Protocol } from "../language/protocol.ts";

/** Each half goes by the name of a protocol that has it. */
export interface Halves {
  readonly sender: string;
  readonly receiver: string;
}
export type Half = keyof Halves;

const combined = new WeakMap<Protocol, Halves>();

export function halvesOf(protocol: Protocol): Halves {
  return combined.get(protocol) ?? { sender: protocol.name, receiver: protocol.name };
}

export class Catalogue {
  private readonly byName: ReadonlyMap<string, Protocol>;

  constructor(protocols: readonly Protocol[]) {
    this.byName = new Map(protocols.map((protocol) => [protocol.name, protocol]));
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** `a+b` is the sender of protocol `a` with the receiver of protocol `b`. */
  find(name: string): Protocol | undefined {
    const listed = this.byName.get(name);
    if (listed) return listed;
    const sender = this.names.find(
      (each) => name.startsWith(`${each}+`) && this.byName.has(name.slice(each.length + 1)),
    );
    if (sender === undefined) return undefined;
    return this.combine({ sender, receiver: name.slice(sender.length + 1) });
  }

  get(name: string): Protocol {
    const protocol = this.find(name);
    if (!protocol) checkChoice("protocol", name, this.names);
    return protocol as Protocol;
  }

  /** The different senders or receivers, each under the first protocol that has it. */
  namesOf(half: Half): string[] {
    return [...new Set(this.names.map((name) => this.nameOf(half, this.get(name))))];
  }

  nameOf(half: Half, protocol: Protocol): string {
    return this.names.find((name) => share(half, this.get(name), protocol)) as string;
  }

  /** The intents go with the sender. Properties speak of both halves, so the default ones apply. */
  combine(halves: Halves): Protocol {
    const { sender, intent, intents } = this.get(halves.sender);
    const { receiver } = this.get(halves.receiver);
    const name = `${halves.sender}+${halves.receiver}`;
    const work = { ...(intent && { intent }), ...(intents && { intents }) };
    const protocol = { name, sender, receiver, ...work };
    combined.set(protocol, halves);
    return protocol;
  }

  /** Another sender or receiver. A pair that is on the list keeps its name and its properties. */
  exchange(protocol: Protocol, half: Half, name: string): Protocol {
    const pair = this.combine({
      sender: this.nameOf("sender", protocol),
      receiver: this.nameOf("receiver", protocol),
      [half]: name,
    });
    const isSame = (other: Protocol): boolean =>
      share("sender", other, pair) && share("receiver", other, pair);
    return [...this.byName.values()].find(isSame) ?? pair;
  }
}

function share(half: Half, a: Protocol, b: Protocol): boolean {
  const hasSameWork = a.intent === b.intent && a.intents === b.intents;
  return a[half] === b[half] && (half === "receiver" || hasSameWork);
}
