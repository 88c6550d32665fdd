import { checkOptionNames, checkWholeNumber } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";
import { MAX_WORKERS } from "../../model/machine/schedule.ts";

export interface Settings {
  readonly intents: number;
  readonly relays: number;
  /** How many times a process must be killed while it is at work. */
  readonly kills: number;
  /** Of every hundred replies, how many the warehouse drops after its commit. */
  readonly dropPercent: number;
  readonly seed: number;
  readonly maxSeconds: number;
}

const defaults: Settings = {
  intents: 10_000,
  relays: 4,
  kills: 200,
  dropPercent: 5,
  seed: 1,
  maxSeconds: 600,
};

/** A kill that finds its victim idle is repeated later, which needs spare intents. */
const MIN_INTENTS_PER_KILL = 20;
const MAX_INTENTS = 100_000;

export function settingsFrom(given: Partial<Settings>): Settings {
  checkOptionNames(given, Object.keys(defaults));
  const named = Object.entries(given).filter(([, value]) => value !== undefined);
  const settings: Settings = { ...defaults, ...Object.fromEntries(named) };
  const { intents, kills } = settings;
  checkWholeNumber("The number of intents", intents, 1, MAX_INTENTS);
  checkWholeNumber("The number of relays", settings.relays, 1, MAX_WORKERS);
  checkWholeNumber("The number of kills", kills, 0);
  checkWholeNumber("The percentage of dropped replies", settings.dropPercent, 0, 90);
  checkWholeNumber("The seed", settings.seed, 0);
  checkWholeNumber("The time limit in seconds", settings.maxSeconds, 1, 24 * 60 * 60);
  if (intents < kills * MIN_INTENTS_PER_KILL) {
    throw new UsageError(
      `${kills} kills need at least ${kills * MIN_INTENTS_PER_KILL} intents, so that each kill finds a process at work. ` +
        "Ask for fewer kills, or more intents.",
    );
  }
  return settings;
}
