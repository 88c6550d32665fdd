import { create } from "../../../common/create-element.ts";
import type { Play } from "../play.ts";

export { create };

/** One part of the playground. It is made once, and redrawn for each new Play. */
export interface Panel {
  readonly element: HTMLElement;
  show(play: Play): void;
}

/** How a panel acts on the playground. */
export interface Controls {
  current(): Play;
  /** Shows the Play that `next` gives, or else its error. Without `news`, tells of its last step. */
  change(next: (play: Play) => Play, news?: string): void;
  /** The same for a Play that replaces the present run, which `undo` can then bring back. */
  restart(next: (play: Play) => Play, news?: string): void;
  canUndo(): boolean;
  undo(): void;
}

/** It ignores the second half of a double click, which may be meant for a button that has gone. */
export function button(label: string, onPress: () => void): HTMLButtonElement {
  return repeatButton(label, ({ detail }) => detail === 2 || onPress());
}

/**
 * A button that counts every click, for one that stays in place and is pressed quickly on purpose.
 */
export function repeatButton(
  label: string,
  onPress: (event: MouseEvent) => void,
): HTMLButtonElement {
  const element = create("button", { type: "button" }, label);
  element.addEventListener("click", (event) => {
    if (element.getAttribute("aria-disabled") !== "true") onPress(event);
  });
  return element;
}

/** Not `disabled`, which would drop the focus of a button that has just been pressed. */
export function setEnabled(element: HTMLButtonElement, enabled: boolean): void {
  element.setAttribute("aria-disabled", String(!enabled));
}

/** A titled group. No heading, since the playground cannot know the level of its chapter's. */
export function group(name: string, title: string, ...children: Node[]): HTMLElement {
  const heading = create("div", { class: "pg-title", "aria-hidden": "true" }, title);
  const attributes = { class: `pg-${name}`, role: "group", "aria-label": title };
  return create("div", attributes, heading, ...children);
}

/** A box of fixed height, which the keyboard can scroll. */
export function scroller(label: string): HTMLElement {
  return create("div", { class: "pg-scroll", tabindex: "0", role: "group", "aria-label": label });
}

/** Scrolls the box alone, where `scrollIntoView` would move the page too. */
export function reveal(box: HTMLElement, inner: Element | null | undefined, margin = 4): void {
  if (!inner) return;
  const [own, outer] = [inner.getBoundingClientRect(), box.getBoundingClientRect()];
  const below = Math.max(0, own.bottom + margin - outer.bottom);
  box.scrollTop += Math.min(below, own.top - margin - outer.top);
}
