import type { WidgetMount } from "../../../notebook/outputs.ts";
import { unpackProps } from "./packed-props.ts";

/** Starts every widget of one module. One that throws keeps its fallback. */
export function mountWidgets(name: string, mount: WidgetMount): void {
  for (const slot of document.querySelectorAll<HTMLElement>("[data-widget]")) {
    if (slot.dataset.widget !== name) continue;
    const element = slot.appendChild(document.createElement("div"));
    element.className = "widget-live";
    try {
      mount(element, unpackProps(slot.dataset.props ?? ""), {
        id: slot.closest("figure")?.id ?? "",
      });
    } catch (error) {
      element.remove();
      reportError(error);
    }
  }
}
