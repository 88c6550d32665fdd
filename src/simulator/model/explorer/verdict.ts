import { count } from "../../../common/wording.ts";
import type { Protocol } from "../../language/protocol.ts";
import { isBuiltIn } from "../../protocols/catalog.ts";
import { describeSeconds } from "../../trace/phrases.ts";
import type { Schedule } from "../machine/schedule.ts";
import type { Fault } from "../machine/steps.ts";
import { type Bounds, describeBounds } from "./bounds.ts";

export interface Counterexample {
  /** The fewest faults that reach the violation. */
  readonly faults: number;
  /**
   * Of the schedules with that many faults, it has the fewest overlaps and then the fewest steps.
   * For `stuck`, it also goes once round the cycle.
   */
  readonly schedule: Schedule;
  /** A `sometimes` property that no schedule reached. Its schedule has no steps. */
  readonly unreached?: true;
}

export interface Verdict {
  readonly protocol: string;
  readonly bounds: Bounds;
  /** The expiries within the bounds that the protocol does not declare, and so cannot suffer. */
  readonly undeclared: readonly Fault[];
  /** What the verdict takes for granted, in sentences. */
  readonly assumptions: readonly string[];
  /** The names of the properties that were checked. */
  readonly checked: readonly string[];
  readonly states: number;
  /** Why the search ended early. There may then be more violations than it lists. */
  readonly stopped?: string;
  readonly violations: Readonly<Partial<Record<string, Counterexample>>>;
}

export function undeclaredIn({ sender, receiver }: Protocol, { faults }: Bounds): Fault[] {
  const declared: Partial<Record<Fault, unknown>> = { ...sender.on, ...receiver.on };
  return faults.filter((fault) => fault.endsWith("-expiry") && !declared[fault]);
}

const ISOLATION = {
  "read-committed": "Transactions overlap as under PostgreSQL's READ COMMITTED.",
  serializable: "Transactions are serializable: each runs as one step.",
};

/** The built-in protocols are known to be safe in these respects. */
const ABOUT_OWN_CODE = [
  "Not checked: variables outside the protocol's generators keep their values in a crash here. " +
    "They must hold nothing that a real restart changes, such as a time, an id or a cache.",
  "Not checked: the protocol must not compare the names of effects, such as R-1, by their order.",
  "Not tried: a commit that succeeds while the protocol gets an error.",
];

/** `pauses` are the lengths that were tried. They are missing if nothing reads the clock. */
export function assumptionsOf(
  protocol: Protocol,
  bounds: Bounds,
  pauses?: readonly number[],
): string[] {
  const { sender, receiver } = protocol;
  const undeclared = undeclaredIn(protocol, bounds);
  const hooks = Object.keys({ ...sender.on, ...receiver.on }).filter(
    (name) => !name.endsWith("-expiry"),
  );
  return [
    ISOLATION[bounds.isolation],
    "A caller asks again until its intent is recorded, and never after that.",
    ...(isBuiltIn(protocol) ? [] : ABOUT_OWN_CODE),
    undeclared.length > 0 &&
      `Not tried, since the protocol does not declare them: ${undeclared.join(", ")}.`,
    hooks.length > 0 &&
      `The protocol's "on" functions run at once, and never fail: ${hooks.join(", ")}.`,
    pauses ? describePauses(pauses) : "The protocol never reads the clock, so no pause can matter.",
    pauses !== undefined && describeRetryDelay(sender.retryDelaySeconds),
  ].filter((sentence) => sentence !== false);
}

function describePauses(pauses: readonly number[]): string {
  const longest = pauses.at(-1);
  if (longest === undefined) return "Nothing pauses.";
  const shorter = pauses.slice(0, -1).join(", ");
  const others = shorter ? `Of the shorter ones, only ${shorter} s` : "No shorter one";
  const verb = pauses.length > 2 ? "were" : "was";
  return `The longest pause is ${describeSeconds(longest)}. ${others} ${verb} tried.`;
}

function describeRetryDelay(seconds: number | undefined): string {
  return seconds
    ? `Otherwise the clock moves only by ${describeSeconds(seconds)} before each retry.`
    : "Otherwise the clock stands still, even between retries: retryDelaySeconds is 0.";
}

/** Everything about a verdict but its violations. */
export function describeSearch({
  bounds,
  states,
  checked,
  assumptions,
  stopped,
}: Verdict): string[] {
  return [
    `Bounds: ${describeBounds(bounds)}. ${count(states, "state")} searched.`,
    ...(stopped ? [`${stopped} There may be more violations.`] : []),
    `Checked: ${checked.join(", ")}.`,
    ...assumptions,
  ];
}
