import { cannotMeasure } from "../cannot-measure.ts";
import { atLeastAMinute, endsWithin, type Limits, pause, seconds } from "../limits.ts";
import type { CountFunction } from "../options.ts";
import { runCommand, runFunction } from "./command.ts";

/** A database may be locked for a moment, by the very request that is being counted. */
const RETRY_AFTER_MS = [20, 100, 500, 1500];

export async function readCount(
  count: string | CountFunction,
  port: number,
  limits: Limits,
  database?: string,
): Promise<number> {
  for (let attempt = 0; ; attempt++) {
    const running =
      typeof count === "string"
        ? runCommand(count, { PORT: String(port) }, limits.signal, database)
        : runFunction(() => count({ port }));
    if (!(await endsWithin(running, atLeastAMinute(limits)))) {
      throw cannotMeasure(`--count did not end within ${seconds(atLeastAMinute(limits))}.`);
    }
    const { isSuccess, how, result, output } = await running;
    if (isSuccess && /^\d{1,15}$/.test(result.trim())) return Number(result);
    if (isSuccess)
      throw cannotMeasure("--count must give one whole number and nothing else.", output);
    const wait = RETRY_AFTER_MS[attempt];
    if (wait === undefined) throw cannotMeasure(`--count ${how}.`, output);
    await pause(wait, limits);
  }
}
