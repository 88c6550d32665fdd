import type { Protocol } from "../../language/protocol.ts";
import { scheduleOf } from "../../model/machine/schedule.ts";
import { type ProtocolName, resolveProtocol } from "../../protocols/catalog.ts";
import type { Catalogue, Half } from "../catalogue.ts";
import { Play } from "../play.ts";
import { type Controls, create, type Panel } from "./dom.ts";

/** What the built-in halves do, by the first protocol that has each. */
const WORDS: Readonly<Record<Half, Partial<Record<ProtocolName, string>>>> = {
  sender: {
    "mark-first": "mark, then send",
    "send-first": "send, then mark",
    "outbox-no-dedup": "outbox",
    "outbox-fresh-key": "outbox, new key each time",
    "outbox-lease": "outbox with a lease",
    "reconcile-no-dedup": "outbox, asks first",
  },
  receiver: {
    "mark-first": "no receipts",
    "outbox-dedup": "receipt with effect",
    "outbox-receipt-first": "receipt, then effect",
    "outbox-effect-first": "effect, then receipt",
    "outbox-check-then-act": "check, then act",
    "reconcile-no-dedup": "receipts for lookups only",
    "outbox-epoch": "receipts with an epoch",
  },
};

/** Three menus: a whole protocol, or its sender and its receiver one by one. */
export function picker(catalogue: Catalogue, controls: Controls): Panel {
  const menu = (options: Node[], choose: (name: string, now: Protocol) => Protocol) => {
    const select = create("select", {}, ...options);
    select.addEventListener("change", () =>
      controls.restart(({ protocol, workers }) =>
        Play.of(choose(select.value, protocol), scheduleOf([], workers)),
      ),
    );
    return select;
  };
  const halfMenu = (half: Half): HTMLSelectElement =>
    menu(
      catalogue.namesOf(half).map((name) => option(name, wordsFor(half, catalogue.get(name)))),
      (name, now) => catalogue.exchange(now, half, name),
    );
  const ownPair = create("option", { value: "", disabled: "", hidden: "" }, "your own pair");
  const protocols = menu([ownPair, ...catalogue.names.map((name) => option(name, name))], (name) =>
    catalogue.get(name),
  );
  const [senders, receivers] = [halfMenu("sender"), halfMenu("receiver")];
  const menus = { Protocol: protocols, Sender: senders, Receiver: receivers };
  const labels = Object.entries(menus).map(([name, select]) => create("label", {}, name, select));
  return {
    element: create("div", { class: "pg-picker" }, ...labels),
    show({ protocol }) {
      protocols.value = catalogue.names.includes(protocol.name) ? protocol.name : "";
      senders.value = catalogue.nameOf("sender", protocol);
      receivers.value = catalogue.nameOf("receiver", protocol);
    },
  };
}

function option(value: string, text: string): HTMLElement {
  return create("option", { value }, text);
}

function wordsFor(half: Half, protocol: Protocol): string {
  const words = WORDS[half][protocol.name as ProtocolName];
  // An author's protocol may replace a built-in one of the same name.
  const isBuiltIn = words && resolveProtocol(protocol.name)[half] === protocol[half];
  return isBuiltIn ? words : protocol.name;
}
