/** A database's file, and the files that SQLite keeps beside it. */
export function withSqliteSidecars(file: string): string[] {
  return ["", "-journal", "-wal", "-shm"].map((suffix) => file + suffix);
}
