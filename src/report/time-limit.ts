/** A short --timeout is meant for the chapters' own code. */
const minLimitSeconds = 30;

/** How long one of the build's own tools may work: the type checker, Vega or Shiki. */
export function toolLimitSeconds(timeoutSeconds: number): number {
  return Math.max(timeoutSeconds, minLimitSeconds);
}
