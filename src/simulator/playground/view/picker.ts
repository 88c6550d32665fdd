import type { Protocol } from "../../language/protocol.ts";
import { scheduleOf } from "../../model/machine/schedule.ts";
import { isBuiltIn, type ProtocolName } from "../../protocols/catalog.ts";
import type { Catalogue, Half } from "../catalogue.ts";
import { type Descriptions, groupsOf, HALVES } from "../descriptions.ts";
import { Play } from "../play.ts";
import { type Controls, create, type Panel } from "./dom.ts";

export function protocolMenu(
  catalogue: Catalogue,
  descriptions: Descriptions,
  controls: Controls,
): Panel {
  const groups = [...groupsOf(catalogue, descriptions)].map(([label, entries]) =>
    create("optgroup", { label }, ...entries.map(([name, text]) => option(name, text))),
  );
  const ownPair = create("option", { value: "", disabled: "", hidden: "" }, "your own pair");
  const select = menu(controls, [ownPair, ...groups], (name) => catalogue.get(name));
  return {
    element: create("label", { class: "pg-menu" }, "Protocol", select),
    show({ protocol }) {
      select.value = catalogue.names.includes(protocol.name) ? protocol.name : "";
    },
  };
}

/** Exchanges the sender or the receiver. It lists only those that fit the other half. */
export function halfMenu(half: Half, catalogue: Catalogue, controls: Controls): Panel {
  const options = catalogue.namesOf(half).map((name) => {
    const words = isBuiltIn(catalogue.get(name)) && HALVES[half][name as ProtocolName];
    return option(name, words || `as in ${name}`);
  });
  const select = menu(controls, options, (name, now) => catalogue.exchange(now, half, name));
  const title = half === "sender" ? "Sender" : "Receiver";
  return {
    element: create("label", { class: "pg-menu" }, title, select),
    show({ protocol }) {
      const offered = catalogue.alternatives(protocol, half);
      // Safari shows hidden options, so they are also disabled.
      for (const each of options) each.hidden = each.disabled = !offered.includes(each.value);
      select.value = catalogue.nameOf(half, protocol);
    },
  };
}

function menu(
  controls: Controls,
  options: readonly Node[],
  choose: (name: string, now: Protocol) => Protocol,
): HTMLSelectElement {
  const select = create("select", {}, ...options);
  select.addEventListener("change", () =>
    controls.restart(({ protocol, workers }) =>
      Play.of(choose(select.value, protocol), scheduleOf([], workers)),
    ),
  );
  return select;
}

function option(value: string, text: string): HTMLOptionElement {
  return create("option", { value }, text);
}
