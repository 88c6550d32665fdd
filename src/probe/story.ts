const STEPS_AT_EACH_END = 10;

/** A client that retries without a pause makes thousands of steps, so the middle is left out. */
export function numbered(story: readonly string[]): string {
  const lines = story.map((step, index) => `  ${index + 1}. ${step}`);
  const middle = lines.length - 2 * STEPS_AT_EACH_END;
  if (middle > 1) lines.splice(STEPS_AT_EACH_END, middle, `  (${middle} more steps)`);
  return lines.join("\n");
}
