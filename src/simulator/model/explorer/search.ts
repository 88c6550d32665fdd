// A search over any state graph whose edges are free or cost 1. It knows nothing of protocols.

export interface Edge<State, Action> {
  readonly action: Action;
  readonly state: State;
  readonly costly: boolean;
}

export interface Model<State, Action> {
  readonly initial: State;
  /** Equal for states that have the same future. */
  keyOf(state: State): string;
  /** With `mayPay` false, only the free edges. */
  edgesFrom(state: State, mayPay: boolean): Iterable<Edge<State, Action>>;
}

/** A state, with the cheapest and then shortest way to it. */
export interface Visit<State, Action> {
  readonly state: State;
  readonly cost: number;
  readonly steps: number;
  readonly from?: { readonly visit: Visit<State, Action>; readonly action: Action };
  readonly vertex: Vertex;
}

interface Vertex {
  /** The best way here that has been queued so far. */
  cost: number;
  steps: number;
  /** The vertices from which a free edge leads here. */
  readonly freeFrom: Vertex[];
}

export interface Limits {
  readonly budget: number;
  readonly maxStates: number;
  /** The longest way to any state. An endless graph that is thin fails here, and early. */
  readonly maxSteps?: number;
}

export class SearchLimitError extends Error {
  override name = "SearchLimitError";
}

/**
 * Visits every state within the budget, by cost and then by steps, so the first visit that has a
 * property is the best way to it. It yields each visit, so that a caller can look or pause.
 */
export function* search<State, Action>(
  model: Model<State, Action>,
  { budget, maxStates, maxSteps = Infinity }: Limits,
): Generator<Visit<State, Action>, void> {
  const vertices = new Map<string, Vertex>();
  const vertexOf = (state: State): Vertex => {
    const key = model.keyOf(state);
    const known = vertices.get(key);
    if (known) return known;
    if (vertices.size >= maxStates) {
      throw new SearchLimitError(
        `The search stopped at its limit of ${maxStates} states, so it has no verdict.`,
      );
    }
    const vertex: Vertex = { cost: Infinity, steps: Infinity, freeFrom: [] };
    vertices.set(key, vertex);
    return vertex;
  };

  const start = Object.assign(vertexOf(model.initial), { cost: 0, steps: 0 });
  let paidFor: Visit<State, Action>[] = [
    { state: model.initial, cost: 0, steps: 0, vertex: start },
  ];
  while (paidFor.length > 0) {
    const entries = paidFor;
    const free: Visit<State, Action>[] = [];
    paidFor = [];
    for (const visit of bySteps(entries, free)) {
      if (visit.cost !== visit.vertex.cost || visit.steps !== visit.vertex.steps) continue;
      if (visit.steps > maxSteps) {
        throw new SearchLimitError(
          `The search stopped at its limit of ${maxSteps} steps, so it has no verdict. Something is new on every retry, such as the time, an id or a row, so there is no last state.`,
        );
      }

      yield visit;
      for (const { action, state, costly } of model.edgesFrom(visit.state, visit.cost < budget)) {
        const vertex = vertexOf(state);
        if (!costly) vertex.freeFrom.push(visit.vertex);
        const cost = visit.cost + (costly ? 1 : 0);
        const steps = visit.steps + 1;
        if ((cost - vertex.cost || steps - vertex.steps) >= 0) continue;
        vertex.cost = cost;
        vertex.steps = steps;
        (costly ? paidFor : free).push({ state, cost, steps, from: { visit, action }, vertex });
      }
    }
  }
}

/** Merges two queues that are each in order of steps. The second grows while it is read. */
function* bySteps<T extends { readonly steps: number }>(first: T[], second: T[]): Generator<T> {
  let i = 0;
  let j = 0;
  while (i < first.length || j < second.length) {
    const firstIsNearer = (first[i]?.steps ?? Infinity) <= (second[j]?.steps ?? Infinity);
    yield (firstIsNearer ? first[i++] : second[j++]) as T;
  }
}

export function pathTo<State, Action>(visit: Visit<State, Action>): Action[] {
  const actions: Action[] = [];
  for (let { from } = visit; from; from = from.visit.from) actions.push(from.action);
  return actions.reverse();
}

/** The first visit from which no free edges lead to a goal. Dead ends and cycles both count. */
export function firstCutOff<State, Action>(
  visits: readonly Visit<State, Action>[],
  isGoal: (state: State) => boolean,
): Visit<State, Action> | undefined {
  const reachesGoal = new Set(
    visits.filter(({ state }) => isGoal(state)).map(({ vertex }) => vertex),
  );
  for (const vertex of reachesGoal) {
    for (const earlier of vertex.freeFrom) reachesGoal.add(earlier);
  }
  return visits.find(({ vertex }) => !reachesGoal.has(vertex));
}
