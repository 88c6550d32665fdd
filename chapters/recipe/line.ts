export type Line = { part: string; quantity: number };

/** Trust no caller: a quantity of -1 would add to the stock. */
export function isLine(value: unknown): value is Line {
  const { part, quantity, ...rest } = Object(value);
  if (Object.keys(rest).length > 0) return false;
  const isPart = typeof part === "string" && /^[\w-]{1,64}$/.test(part);
  const isWhole = Number.isInteger(quantity);
  return isPart && isWhole && quantity >= 1 && quantity <= 1000;
}
