import { checkOptionNames } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { host } from "../../common/host.ts";
import { type CaseSetup, type StoreName, withConnections } from "../driver/case.ts";
import { concludeReplay, movesOf, type ReplayResult } from "../driver/replay-model.ts";
import { readRows, type Store } from "../driver/store.ts";
import { tablesOf } from "../language/observer.ts";
import type { Side } from "../language/protocol.ts";
import type { Rows } from "../language/rows.ts";
import { parseSchedule, type Schedule } from "../model/machine/schedule.ts";
import { isFault } from "../model/machine/steps.ts";
import type { Moved } from "../model/machine/transition.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import { checkAgreement, Mirror } from "./mirror.ts";
import { openTransaction } from "./stores/open-transaction.ts";
import { type PostgresPlace, withConnection } from "./stores/postgres.ts";
import { openOnServer } from "./stores/postgres-overlap.ts";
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

function confirmInTurn(setup: CaseSetup, moves: readonly Moved[]): Promise<void> {
  return withConnections(setup, (stores) =>
    confirm(setup, moves, stores, new Mirror((side) => openTransaction(stores[side]))),
  );
}

function confirmOnServer(setup: CaseSetup, moves: readonly Moved[]): Promise<void> {
  const places = setup.addresses as Record<Side, Required<PostgresPlace>>;
  return withConnections(setup, (stores) =>
    withConnection(places.warehouse, (watcher) => {
      const mirror = new Mirror((side) =>
        openOnServer(places[side], tablesOf(setup.protocol, side), watcher),
      );
      return confirm(setup, moves, stores, mirror);
    }),
  );
}

async function confirm(
  { protocol }: CaseSetup,
  moves: readonly Moved[],
  stores: Readonly<Record<Side, Store>>,
  mirror: Mirror,
): Promise<void> {
  try {
    for (const [step, { calls, state }] of moves.entries()) {
      for (const call of calls) await mirror.repeat(call);
      for (const side of new Set(calls.map((call) => call.side))) {
        const rows: Rows = await readRows(stores[side], tablesOf(protocol, side));
        checkAgreement(`the ${side}'s rows after step ${step}.`, state[side].rows, rows);
      }
    }
  } finally {
    await mirror.rollBackAll();
  }
}

function labelOf({ steps, workers }: Schedule): string {
  const faults = steps.filter(isFault).map((step) => step.action);
  return ["replay", ...faults, ...(workers > 1 ? [`${workers}-workers`] : [])].join("-");
}
