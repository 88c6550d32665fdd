// The address holds only one run, and any other link replaces it. So the tab also keeps each figure's.
import type { Catalogue } from "../catalogue.ts";
import type { Play } from "../play.ts";
import { playAtLink } from "./address-bar.ts";

/** An empty `hash` forgets the run. */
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
