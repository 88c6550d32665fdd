// On Back, browsers go to the URL's anchor, and not to where the reader was. So each history entry
// stores the scroll position, and we restore it ourselves.

/** An element, as the child index at each level from the body down. */
type Route = number[];

interface ReadingPosition {
  /** The block at the top of the window. Its offset stays right if a box above it opens. */
  block: Route;
  offset: number;
  focus?: Route;
  open: Route[];
}

const saveDelayMs = 120;

export function savedPlace(): ReadingPosition | undefined {
  return history.state?.place;
}

export function keepPlaceInHistory(): void {
  history.scrollRestoration = "manual";
  let timer: ReturnType<typeof setTimeout> | undefined;
  function saveSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(save, saveDelayMs);
  }
  function comeBack(): void {
    clearTimeout(timer);
    const place = savedPlace();
    // Wait a frame, so that the browser and the widgets have reacted to the URL first.
    if (place) requestAnimationFrame(() => restore(place, true));
  }
  addEventListener("scroll", saveSoon, { passive: true });
  addEventListener("toggle", saveSoon, true);
  addEventListener("beforeunload", () => save());
  addEventListener("click", beforeLeaving, true);
  addEventListener("popstate", comeBack);
  addEventListener("hashchange", comeBack);
  restoreOnLoad();
}

function beforeLeaving(event: MouseEvent): void {
  const link = (event.target as Element).closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  save(link);
  // A link to the present address would replace this entry, and Back would skip the place.
  if (link.getAttribute("href") === location.hash) history.pushState(null, "");
}

function restoreOnLoad(): void {
  const place = savedPlace();
  if (!place) return;
  addEventListener("DOMContentLoaded", () => {
    for (const box of place.open.map(elementAt)) {
      if (box instanceof HTMLDetailsElement) box.open = true;
    }
    restore(place, false);
  });
  // The text moves while pictures and fonts load, so restore the position again.
  addEventListener("load", () => document.fonts.ready.then(() => restore(place, false)));
}

function save(focus: Element | null = document.activeElement): void {
  const blocks = [...document.querySelectorAll("main > section > *")];
  const block = blocks.find((each) => each.getBoundingClientRect().bottom > 0);
  if (!block) return;
  const place: ReadingPosition = {
    block: routeTo(block),
    offset: block.getBoundingClientRect().top,
    focus: focus && focus !== document.body ? routeTo(focus) : undefined,
    open: [...document.querySelectorAll("main details[open]")].map(routeTo),
  };
  try {
    history.replaceState({ ...history.state, place }, "");
  } catch {
    // Sandboxed previews refuse this call, and Safari limits how often it may be made. Back then
    // goes to the anchor.
  }
}

function restore(place: ReadingPosition, needsFocus: boolean): void {
  const block = elementAt(place.block);
  if (!block) return;
  const focus = place.focus && elementAt(place.focus);
  focus?.focus({ preventScroll: true });
  if (needsFocus && document.activeElement !== focus) {
    // Move the focus, so that Tab continues from what is in view.
    if (block.tabIndex < 0) block.tabIndex = -1;
    block.focus({ preventScroll: true });
  }
  scrollBy(0, block.getBoundingClientRect().top - place.offset);
}

function routeTo(element: Element): Route {
  const parent = element.parentElement;
  if (element === document.body || !parent) return [];
  return [...routeTo(parent), [...parent.children].indexOf(element)];
}

function elementAt(route: Route): HTMLElement | undefined {
  let element: Element | undefined = document.body;
  for (const index of route) element = element?.children[index];
  return element as HTMLElement | undefined;
}
