// The result of a search, and the sentences that say what it assumed. "No violation" is true only
// under those assumptions, so every verdict carries them.
import { count } from "../../../common/wording.ts";
import { isLoaded } from "../../language/loaded.ts";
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
   * Of the schedules with that many faults, it has the fewest unusual steps and then the fewest steps.
   * For `stuck`, it also goes once round the cycle.
   */
  readonly schedule: Schedule;
  /** A `sometimes` property that no schedule reached. Its schedule has no steps. */
  readonly unreached?: true;
}

export interface Verdict {
  readonly protocol: string;
  readonly bounds: Bounds;
  /** The expiries that could not be tried, because the protocol has no `on` function for them. */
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

function describeMemory(protocol: Protocol): string | false {
  if (isBuiltIn(protocol)) return false;
  return isLoaded(protocol)
    ? "Each pass and each request starts with empty memory, as in a new process."
    : "Its variables survive a crash here, and it is trusted to yield* each of its own generators " +
        "and to catch no mistake. To check all that, pass its module to loadProtocol().";
}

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
    describeMemory(protocol),
    undeclared.length > 0 &&
      `Not tried, since the protocol does not declare them: ${undeclared.join(", ")}.`,
    hooks.length > 0 &&
      `The protocol's "on" functions (${hooks.join(", ")}) run at once. One can fail only after a wait for a lock.`,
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
    : "Otherwise the clock moves only when a run has to wait: retryDelaySeconds is 0.";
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
