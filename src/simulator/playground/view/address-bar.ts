// Keeps the reader's run in the page's address, and brings it back from there.
import type { Catalogue } from "../catalogue.ts";
import { type Linked, readLink, writeLink } from "../link.ts";
import { Play } from "../play.ts";
import { button, create, type Panel } from "./dom.ts";

export function hashOf({ protocol, wholeSchedule, position }: Play, id: string): string {
  return writeLink({ protocolName: protocol.name, schedule: wholeSchedule, position }, id);
}

/** `hash` names the figure labelled `id`. Throws if it is damaged, or does not fit its protocol. */
export function playAtLink(catalogue: Catalogue, hash: string, id: string): Play {
  const { protocolName, schedule, position = Infinity } = readLink(hash, id) as Linked;
  return Play.of(catalogue.get(protocolName), schedule).at(position);
}

export function shareLink(id: string): Panel {
  const field = create("input", { type: "text", readonly: "", "aria-label": "Link to this run" });
  const note = create("span", { role: "status" });
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(field.value);
      note.replaceChildren("Copied.");
    } catch {
      field.select();
      note.replaceChildren("The link is selected. Copy it by hand.");
    }
  };
  return {
    element: create("div", { class: "pg-share" }, button("Copy link", copy), field, note),
    show(play) {
      field.value = new URL(hashOf(play, id), location.href).href;
      note.replaceChildren();
    },
  };
}

/** Replaces the address, so that Back leaves the playground at once. */
export function writeAddress(hash: string): void {
  try {
    history.replaceState(history.state, "", new URL(hash, location.href));
  } catch {
    // Sandboxed previews refuse this, and Safari limits its rate. The link field still has the
    // address.
  }
}

/** Calls `open` whenever the address holds a run for the figure labelled `id`. */
export function onAddress(id: string, open: (hash: string) => void): void {
  const follow = (): void => {
    if (id && location.hash.startsWith(`#${id}:`)) open(location.hash);
  };
  window.addEventListener("hashchange", follow);
  // A link to the present address changes nothing, so no event would bring the reader here.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (link?.href === location.href && !opensElsewhere) follow();
  });
  // Wait until all widgets are mounted, because the listings may come from one further down.
  queueMicrotask(follow);
}

/**
 * The address holds only one run, and any other link replaces it. So each figure's run is also kept
 * in the tab's storage. An empty `hash` forgets the run.
 */
export function remember(id: string, hash: string): void {
  try {
    sessionStorage.setItem(`${location.pathname}#${id}`, hash);
  } catch {
    // Sandboxed previews have no storage.
  }
}

export function rememberedPlay(catalogue: Catalogue, id: string): Play | undefined {
  try {
    const hash = sessionStorage.getItem(`${location.pathname}#${id}`);
    return hash ? playAtLink(catalogue, hash, id) : undefined;
  } catch {
    // There is no storage, or the report was rebuilt and the run no longer fits.
    return undefined;
  }
}
