// The parts of a Vega specification that we read. Vega-Lite compiles every chart to one.

export interface Step {
  type: string;
  [parameter: string]: unknown;
}

export interface DataSet {
  name: string;
  url?: unknown;
  source?: unknown;
  values?: unknown;
  transform?: Step[];
}

/** One way for a mark to get a property, such as its `x` or its `fill`. */
export interface Rule {
  test?: string;
  signal?: string;
  scale?: string;
  field?: unknown;
}

interface Domain {
  data?: string;
  sort?: boolean | { field?: string; op?: string };
}

/** The whole specification is a group mark too. */
export interface CompiledMark {
  name?: string;
  clip?: unknown;
  data?: DataSet[];
  scales?: { type?: string; domain?: Domain; range?: unknown }[];
  marks?: CompiledMark[];
  from?: { facet?: { data: string; groupby?: string | string[] } };
  sort?: { field: string | string[] };
  encode?: { update?: Record<string, Rule | Rule[]> };
}

export function marksIn(group: CompiledMark): CompiledMark[] {
  return [group, ...(group.marks ?? []).flatMap(marksIn)];
}
