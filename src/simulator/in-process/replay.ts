import { checkOptionNames } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { host } from "../../common/host.ts";
import type { CaseSetup, StoreName } from "../driver/case.ts";
import { concludeReplay, movesOf, type ReplayResult } from "../driver/replay-model.ts";
import { readRows, type Store, withStore } from "../driver/store.ts";
import { tablesOf } from "../language/observer.ts";
import type { Side } from "../language/protocol.ts";
import { parseSchedule, type Schedule } from "../model/machine/schedule.ts";
import { isFault } from "../model/machine/steps.ts";
import type { Moved } from "../model/machine/transition.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import { checkAgreement, Mirror } from "./mirror.ts";
import { type OpenTransaction, openOnServer, openTransaction } from "./stores/open-transaction.ts";
import { type PostgresPlace, withConnection } from "./stores/postgres.ts";
import { withCase } from "./with-case.ts";

export interface ReplayOptions {
  /** SQLite by default. If transactions overlap: the host's PostgreSQL server, or else memory. */
  readonly store?: StoreName;
}

/** Takes exactly the steps of a schedule. A real store must agree with the model at every one. */
export async function replay(
  choice: ProtocolChoice,
  given: Schedule,
  options: ReplayOptions = {},
): Promise<ReplayResult> {
  checkOptionNames(options, ["store"]);
  const protocol = resolveProtocol(choice);
  const schedule = parseSchedule(given);
  const modelled = movesOf(protocol, schedule, false);
  const overlaps = modelled.some(({ events }) => events.some(({ kind }) => kind === "statement"));
  const store = storeFor(options.store, overlaps);
  const moves = store === "postgres" ? movesOf(protocol, schedule, true) : modelled;
  return withCase(protocol, labelOf(schedule), store, async (setup) => {
    setup.save("schedule.json", schedule);
    if (store !== "memory") await (overlaps ? confirmOnServer : confirmInTurn)(setup, moves);
    return concludeReplay(setup, moves);
  });
}

function storeFor(asked: StoreName | undefined, overlaps: boolean): StoreName {
  if (!overlaps) return asked ?? "sqlite";
  const hasServer = host().postgresUrl !== undefined;
  if (asked === "sqlite" || (asked === "postgres" && !hasServer)) {
    throw new UsageError(
      "This schedule leaves a transaction open while others run, which " +
        `${asked === "sqlite" ? "SQLite" : "the embedded PostgreSQL"} cannot do. ` +
        "Name a server with --postgres-url, or use the memory store.",
    );
  }
  return asked ?? (hasServer ? "postgres" : "memory");
}

/** Transactions take turns, so one connection to each database is enough. */
function confirmInTurn(setup: CaseSetup, moves: readonly Moved[]): Promise<void> {
  return confirm(setup, moves, (_side, store) => openTransaction(store));
}

/** Transactions overlap, so each gets a connection of its own. */
function confirmOnServer(setup: CaseSetup, moves: readonly Moved[]): Promise<void> {
  const places = setup.addresses as Record<Side, Required<PostgresPlace>>;
  return withConnection(places.warehouse, (watcher) =>
    confirm(setup, moves, (side) =>
      openOnServer(places[side], tablesOf(setup.protocol, side), watcher),
    ),
  );
}

function confirm(
  { protocol, databases }: CaseSetup,
  moves: readonly Moved[],
  begin: (side: Side, store: Store) => Promise<OpenTransaction>,
): Promise<void> {
  return withStore(databases.orchestrator, (orchestrator) =>
    withStore(databases.warehouse, async (warehouse) => {
      const stores = { orchestrator, warehouse };
      const mirror = new Mirror((side) => begin(side, stores[side]));
      try {
        for (const [step, { calls, state }] of moves.entries()) {
          for (const call of calls) await mirror.repeat(call);
          for (const side of new Set(calls.map((call) => call.side))) {
            const rows = await readRows(stores[side], tablesOf(protocol, side));
            checkAgreement(`the ${side}'s rows after step ${step}.`, state[side].rows, rows);
          }
        }
      } finally {
        await mirror.rollBackAll();
      }
    }),
  );
}

function labelOf({ steps, workers }: Schedule): string {
  const faults = steps.filter(isFault).map((step) => step.action);
  return ["replay", ...faults, ...(workers > 1 ? [`${workers}-workers`] : [])].join("-");
}
