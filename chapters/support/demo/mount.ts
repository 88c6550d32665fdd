// The first screen's demonstration. One button leads through it.
import "./demo.css";
import { simulate } from "lost-reply/playground";
import type { Schedule } from "lost-reply/simulator";
import { effectsAtEnd } from "lost-reply/simulator";
import { KEY, scene } from "./scene.ts";
import { protocolFor, stagesOf } from "./script.ts";

const PRESSES = ["Send the request", "Lose the reply", "Retry"];
const BEFORE_THE_END = [
  `The agent needs one part from the warehouse. It labels its request “${KEY}”.`,
  "The part is reserved. The agent does not know that yet.",
  "The agent hears nothing. Did its request arrive? It cannot tell.",
];

export function mountDemo(element: HTMLElement): void {
  element.innerHTML = `<div class="demo" role="group" aria-label="Demonstration">
    <div class="demo-scene"></div>
    <div class="demo-news" role="status"></div>
    <button type="button"></button>
    <label><input type="checkbox" role="switch"> Receipts</label>
  </div>`;
  const part = <T extends HTMLElement>(selector: string): T => element.querySelector(selector) as T;
  const [button, receipts] = [part("button"), part<HTMLInputElement>("input")];
  let stage = 0;

  function show(): void {
    const protocol = protocolFor(receipts.checked);
    const trace = simulate(protocol, stagesOf(protocol)[stage] as Schedule);
    part(".demo-scene").innerHTML = scene(trace);
    part(".demo-news").textContent = BEFORE_THE_END[stage] ?? ending(effectsAtEnd(trace));
    button.textContent =
      PRESSES[stage] ?? (receipts.checked ? "Start again" : "Switch receipts on");
  }

  button.addEventListener("click", ({ detail }) => {
    // The second half of a double click would press a button that the reader has not read.
    if (detail === 2) return;
    if (stage < PRESSES.length) stage++;
    else {
      if (receipts.checked) stage = 0;
      receipts.checked = !receipts.checked;
    }
    show();
  });
  receipts.addEventListener("change", show);
  show();
}

function ending(parts: number): string {
  return parts === 1
    ? `The first request left a receipt for ${KEY}. The retry finds it, and reserves nothing more.`
    : `The warehouse kept no record of ${KEY}. The agent wanted one part, and got ${parts}.`;
}
