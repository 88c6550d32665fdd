/** The titles of the report's chapters that the probe sends its users to. */
export const chapters = {
  outbox: "The outbox remembers",
  receipts: "Identity and receipts",
  races: "Two workers",
  time: "Time and unfinished work",
  recipe: "Build it",
} as const;
