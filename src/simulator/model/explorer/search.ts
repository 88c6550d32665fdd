// A search over any graph of states, cheapest path first. Each edge is free or costs 1. It knows
// nothing of protocols: for the explorer, the edges that cost are the faults.

export interface Edge<State, Action> {
  readonly action: Action;
  readonly state: State;
  readonly costly: boolean;
  /**
   * Between paths of equal cost, the one with fewer unusual edges wins, even if it is longer. That
   * keeps counterexamples easy to read.
   */
  readonly unusual?: boolean;
}

export interface Model<State, Action> {
  readonly initial: readonly State[];
  /** Equal for states that have the same future. */
  keyOf(state: State): string;
  /** If `hasBudget` is false, the budget is used up, so give only the free edges. */
  edgesFrom(state: State, hasBudget: boolean): readonly Edge<State, Action>[];
}

/** A state, with the best way to it that is known. Once it has been visited, that way is final. */
export interface Visit<State, Action> {
  state: State;
  cost: number;
  unusual: number;
  steps: number;
  from: Visit<State, Action> | undefined;
  action: Action | undefined;
  /** Whether its edges have been followed. */
  isExpanded: boolean;
  /** The states from which a free edge leads here. */
  readonly freeFrom: Visit<State, Action>[];
  /** Counts the states from 0, in the order in which they were first reached. */
  readonly index: number;
}

export interface Limits {
  readonly budget: number;
  readonly maxStates: number;
  /** The most steps to any state. It stops an endless chain long before `maxStates` would. */
  readonly maxSteps?: number;
}

/**
 * Why a search ended early, and its frontier: the states that it had reached, but whose edges it
 * had not yet followed.
 */
export interface Stop<State, Action> {
  readonly reason: string;
  /** The limit on waits is the explorer's own: see waiting.ts. */
  readonly limit: "steps" | "states" | "waits";
  readonly frontier: readonly Visit<State, Action>[];
}

/**
 * Visits every state within the budget, best way first, so the first visit that has a property is
 * the best way to it. It yields each visit, so that a caller can look or pause.
 */
export function* search<State, Action>(
  model: Model<State, Action>,
  { budget, maxStates, maxSteps = Infinity }: Limits,
): Generator<Visit<State, Action>, Stop<State, Action> | undefined> {
  type Node = Visit<State, Action>;
  const known = new Map<string, Node>();
  /** Indexed by cost, then by unusual edges, then by steps. It grows while it is read. */
  const queue: Node[][][][] = [];

  const reach = (edge: Edge<State, Action | undefined>, from?: Node): void => {
    const { state, action } = edge;
    const cost = (from?.cost ?? 0) + Number(edge.costly);
    const unusual = (from?.unusual ?? 0) + Number(edge.unusual === true);
    const steps = from ? from.steps + 1 : 0;
    const key = model.keyOf(state);
    let node = known.get(key);
    const isBetter =
      !node || (cost - node.cost || unusual - node.unusual || steps - node.steps) < 0;
    const isFree = from !== undefined && !edge.costly;
    if (!node) {
      // An array that starts empty takes room for 17 items at its first push.
      const freeFrom = isFree ? [from] : [];
      node = {
        state,
        cost,
        unusual,
        steps,
        from,
        action,
        isExpanded: false,
        freeFrom,
        index: known.size,
      };
      known.set(key, node);
    } else {
      if (isBetter) Object.assign(node, { state, cost, unusual, steps, from, action });
      if (isFree) node.freeFrom.push(from);
    }
    if (isBetter) listAt(listAt(listAt(queue, cost), unusual), steps).push(node);
  };

  const stopAt = (most: number, limit: "steps" | "states"): Stop<State, Action> => ({
    reason: `The search stopped at its limit of ${most} ${limit}.`,
    limit,
    frontier: [...known.values()].filter((node) => !node.isExpanded),
  });

  for (const state of model.initial) reach({ state, action: undefined, costly: false });
  for (const layers of queue) {
    for (const layer of layers) {
      for (const nodes of layer) {
        for (const node of nodes) {
          if (node.isExpanded) continue;
          if (node.steps > maxSteps) return stopAt(maxSteps, "steps");
          yield node;
          for (const edge of model.edgesFrom(node.state, node.cost < budget)) reach(edge, node);
          node.isExpanded = true;
          if (known.size > maxStates) return stopAt(maxStates, "states");
        }
      }
    }
  }
  return undefined;
}

function listAt<T>(lists: T[][], index: number): T[] {
  while (lists.length <= index) lists.push([]);
  return lists[index] as T[];
}

/** The state in which the way to a visit starts, and its actions. */
export function wayTo<State, Action>(
  last: Visit<State, Action>,
): { start: State; actions: Action[] } {
  const actions: Action[] = [];
  let visit = last;
  for (; visit.from; visit = visit.from) actions.push(visit.action as Action);
  return { start: visit.state, actions: actions.reverse() };
}

/**
 * The visits from which no path of free edges leads to a goal: dead ends, and cycles with no exit.
 * If the search ended early, any state of its frontier may still lead to a goal, so it counts as
 * one.
 */
export function cutOffFromGoal<State, Action>(
  visits: readonly Visit<State, Action>[],
  isGoal: (state: State) => boolean,
  frontier: readonly Visit<State, Action>[] = [],
): Visit<State, Action>[] {
  const canReachGoal = new Uint8Array(visits.length + frontier.length);
  const toMark = [...frontier, ...visits.filter(({ state }) => isGoal(state))];
  for (let visit = toMark.pop(); visit; visit = toMark.pop()) {
    if (canReachGoal[visit.index]) continue;
    canReachGoal[visit.index] = 1;
    for (const earlier of visit.freeFrom) toMark.push(earlier);
  }
  return visits.filter(({ index }) => !canReachGoal[index]);
}
