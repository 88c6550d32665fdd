import { messageOf } from "../../../common/errors.ts";
import type { Play } from "../play.ts";
import type { Controls } from "./dom.ts";

interface Display {
  show(play: Play, news?: string): void;
  complain(problem: string): void;
}

/** Holds the present run. It also keeps those that Reset, a menu or a link has replaced, for Undo. */
export function session(first: Play, display: Display): Controls {
  let play = first;
  let replaced: readonly Play[] = [];

  function attempt(next: (play: Play) => Play, stack: readonly Play[], news?: string): void {
    const before = { play, replaced };
    try {
      [play, replaced] = [next(play), stack];
      display.show(play, news);
    } catch (error) {
      ({ play, replaced } = before);
      display.show(play, "Nothing has changed.");
      display.complain(messageOf(error));
    }
  }

  return {
    current: () => play,
    change: (next, news) => attempt(next, replaced, news),
    restart(next, news) {
      const stack = play.turns.length > 0 ? [...replaced, play] : replaced;
      const hint = stack.length > 0 ? " Undo brings back the one before." : "";
      attempt(next, stack, news ?? `A new run begins.${hint}`);
    },
    canUndo: () => play.position > 0 || replaced.length > 0,
    undo() {
      const { position } = play;
      if (position > 0)
        attempt(() => play.at(position - 1), replaced, `Step ${position} is undone.`);
      else
        attempt(() => replaced.at(-1) ?? play, replaced.slice(0, -1), "The earlier run is back.");
    },
  };
}
