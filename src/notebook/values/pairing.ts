/**
 * Whether each of `left` can have one of `right` to itself. A bound fits many numbers, so taking
 * the first that fits is not enough: an earlier pair may have to change. No member may be repeated.
 */
export function canPair<T extends object>(
  left: readonly T[],
  right: readonly T[],
  fits: (left: T, right: T) => boolean,
): boolean {
  const free = new Set(right);
  /** From a member of `right` to its partner in `left`. */
  const partners = new Map<T, T>();

  /** Searches breadth first for a chain of pairs that can each move on, and ends at a free member. */
  function place(newcomer: T): boolean {
    const queue: Move<T>[] = [{ mover: newcomer }];
    const asked = new Set<T>();
    for (const move of queue) {
      for (const target of free) {
        if (!fits(move.mover, target)) continue;
        free.delete(target);
        partners.set(target, move.mover);
        for (let at = move; at.leaves; at = at.leaves.to) {
          partners.set(at.leaves.target, at.leaves.to.mover);
        }
        return true;
      }
      for (const [target, mover] of partners) {
        if (asked.has(target) || !fits(move.mover, target)) continue;
        asked.add(target);
        queue.push({ mover, leaves: { target, to: move } });
      }
    }
    return false;
  }
  return left.length === right.length && left.every(place);
}

/** A member of `left` that looks for a partner, so that it can leave its present one to another. */
interface Move<T> {
  mover: T;
  leaves?: { target: T; to: Move<T> };
}
