import type { Execute, Store } from "../../driver/store.ts";

/** A transaction whose statements come one at a time, from outside. */
export interface OpenTransaction {
  readonly execute: Execute;
  end(how: "commit" | "rollback"): Promise<void>;
  /** On a server: whether the statement that is running waits for a lock, and does not end. */
  waits?(): Promise<boolean>;
}

class RollBack extends Error {}

export function openTransaction(store: Store): Promise<OpenTransaction> {
  return new Promise((opened, failed) => {
    const over: Promise<void> = store
      .transaction(
        (execute) =>
          new Promise<void>((commit, rollBack) => {
            const end = (how: "commit" | "rollback"): Promise<void> => {
              if (how === "commit") commit();
              else rollBack(new RollBack());
              return over;
            };
            opened({ execute, end });
          }),
      )
      .catch((error) => {
        if (!(error instanceof RollBack)) throw error;
      });
    over.catch(failed);
  });
}
