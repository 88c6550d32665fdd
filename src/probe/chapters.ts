/** The titles of the report's chapters that the probe sends its users to. */
export const chapters = {
  outbox: "The transactional outbox",
  receipts: "Idempotency keys and receipts",
  races: "Races between two workers",
  time: "Time and unfinished work",
  recipe: "Build it",
} as const;
