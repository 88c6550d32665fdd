// The protocols that a playground offers, and the pairs that their halves can form.
import { checkChoice } from "../../common/check-input.ts";
import { tablesOf } from "../language/observer.ts";
import { ownPropertiesOf, propertyNamesOf } from "../language/properties.ts";
import type { Protocol } from "../language/protocol.ts";
import { handlersOf } from "../language/rules.ts";

/** Each half is named after a protocol that has it. */
interface Halves {
  readonly sender: string;
  readonly receiver: string;
}
export type Half = keyof Halves;

interface Origin {
  readonly halves: Halves;
  /** The properties that the two protocols define, and that their pair does not check. */
  readonly unchecked: readonly string[];
}

const origins = new WeakMap<Protocol, Origin>();

export function halvesOf(protocol: Protocol): Halves {
  return origins.get(protocol)?.halves ?? { sender: protocol.name, receiver: protocol.name };
}

/** A sentence that every verdict on this protocol needs, if it is a pair that lost properties. */
export function describeUnchecked(protocol: Protocol): string | undefined {
  const names = origins.get(protocol)?.unchecked.map((name) => `“${name}”`) ?? [];
  if (names.length === 0) return undefined;
  return `Not checked, because they were written for another pair: ${names.join(", ")}.`;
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

  /** The senders or receivers that fit the other half of this protocol, and its own. */
  alternatives(protocol: Protocol, half: Half): string[] {
    return this.namesOf(half).filter((name) => {
      const other = this.get(name);
      const fits = half === "sender" ? this.fits(other, protocol) : this.fits(protocol, other);
      return fits || share(half, other, protocol);
    });
  }

  /**
   * Whether the receiver has every handler that the sender may call. We cannot see what it calls, so
   * we take the handlers that all its receivers in this catalogue have in common.
   */
  private fits(withSender: Protocol, { receiver }: Protocol): boolean {
    const listed = [...this.byName.values()].filter((each) => share("sender", each, withSender));
    const kinds = listed.map((each) => Object.keys(handlersOf(each.receiver)));
    const needed = kinds.flat().filter((kind) => kinds.every((each) => each.includes(kind)));
    return needed.every((kind) => Object.hasOwn(handlersOf(receiver), kind));
  }

  /** The intents go with the sender. So do its properties, if the tables that they read are there. */
  combine(halves: Halves): Protocol {
    const [first, second] = [this.get(halves.sender), this.get(halves.receiver)];
    const { properties, ...rest } = first;
    const tables = tablesOf(second, "warehouse");
    const hasTables = first.receiver.tables.every((table) => tables.includes(table));
    const protocol: Protocol = {
      ...rest,
      name: `${halves.sender}+${halves.receiver}`,
      receiver: second.receiver,
      ...(properties && { properties: hasTables ? properties : { without: properties.without } }),
    };
    const checked = propertyNamesOf(protocol);
    const defined = new Set([...ownPropertiesOf(first), ...ownPropertiesOf(second)]);
    const unchecked = [...defined].filter((name) => !checked.includes(name));
    origins.set(protocol, { halves, unchecked });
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
  const workOf = ({ intent, intents }: Protocol): string => JSON.stringify({ intent, intents });
  return a[half] === b[half] && (half === "receiver" || workOf(a) === workOf(b));
}
