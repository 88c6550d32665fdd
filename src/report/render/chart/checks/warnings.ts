import { type LoggerInterface, logger, Warn } from "vega";
import { messageOf } from "../../../../common/errors.ts";

/** The warnings after which every row is still drawn as the author asked. */
const harmless = [
  // An empty layer. A chart that is empty as a whole is refused elsewhere.
  /^Infinite extent/,
  // Nothing in a static drawing can be selected.
  /^(Cannot project a selection|The "nearest" transform|Selection not supported|(Scale|Legend) bindings)/,
  /^Can not resolve event source/,
  // Advice, or a note on how Vega-Lite has read the chart.
  /can be misleading|is not usually used with|not needed when data are aggregated/,
  /Using the union of the two domains|^Unioning discrete legend|^Setting the scale to be independent/,
  /^Stacking is applied even though|replacing angle with theta|We will use the rule mark/,
  /^Dropping "fit|^Detected faceted independent scales that union domain of the same fields/,
  /^Channel \w+ (is inappropriate for|should not be used with an unsorted)/,
  /^(row|column|facet) encoding should be discrete/,
];

/**
 * Vega and Vega-Lite log what they drop or cannot do, and go on to draw something else. This logger
 * throws an error at once, and adds a warning to `warnings`.
 */
export function strictLogger(warnings: Set<string>): LoggerInterface {
  return logger(Warn, undefined, (method, _level, parts) => {
    const message = Array.from(parts, messageOf).join(" ");
    if (method === "error") throw new Error(message);
    if (!harmless.some((pattern) => pattern.test(message))) warnings.add(message);
  });
}
