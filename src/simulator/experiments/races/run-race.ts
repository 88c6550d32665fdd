import { checkChoice, checkOptionNames } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";
import {
  createPostgres,
  newSchemaName,
  type PostgresPlace,
  postgresDatabase,
  withConnection,
} from "../../in-process/stores/postgres.ts";
import type { SqlConnection } from "../../in-process/stores/sql-store.ts";
import { quoted } from "../../language/sql.ts";
import {
  type Isolation,
  isolationLevels,
  type RaceSetup,
  type RaceStatement,
} from "./contender.ts";
import { overlapByPreparing, overlapOnServer } from "./overlap.ts";
import { EFFECTS_TABLE, type RaceName, races } from "./races.ts";

interface RaceOptions {
  readonly isolation?: Isolation;
  /** Races on this server, over two connections. Without it: on the embedded engine, always. */
  readonly postgresUrl?: string;
}

export interface RaceResult {
  readonly effects: number;
  readonly statements: readonly RaceStatement[];
  readonly sqlstates: readonly string[];
  /** Whether worker B had to wait for a lock. Only a server can show that. */
  readonly waited?: boolean;
}

/** Runs the same transaction in two workers that overlap, and counts the effects. */
export async function race(name: RaceName, options: RaceOptions = {}): Promise<RaceResult> {
  checkOptionNames(options, ["isolation", "postgresUrl"]);
  const { isolation = "READ COMMITTED", postgresUrl: url } = options;
  checkChoice("race", name, Object.keys(races));
  checkChoice("isolation level", isolation, isolationLevels);
  if (url === undefined && races[name].actsCollide && isolation !== "READ COMMITTED") {
    throw new UsageError(`Under ${isolation}, ${name} needs two connections: pass postgresUrl.`);
  }
  const place = { url, schema: newSchemaName() };
  const setup: RaceSetup = { race: races[name], isolation, schema: place.schema, log: [] };
  await createPostgres(place, []);
  try {
    return await withConnection(place, (first) => first.inTurn(() => runIn(place, first, setup)));
  } finally {
    await postgresDatabase(place, []).dispose();
  }
}

async function runIn(
  place: PostgresPlace,
  first: SqlConnection,
  setup: RaceSetup,
): Promise<RaceResult> {
  const schema = quoted(place.schema);
  const preparation = [`SET LOCAL search_path = ${schema}`, EFFECTS_TABLE, ...setup.race.tables];
  for (const sql of ["BEGIN", ...preparation, "COMMIT"]) await first.query(sql);
  let waited: boolean | undefined;
  if (place.url === undefined) await overlapByPreparing(first, setup);
  else waited = await withConnection(place, (second) => overlapOnServer(first, second, setup));
  const { rows } = await first.query(`SELECT count(*) AS effects FROM ${schema}.effects`);
  return {
    effects: Number(rows[0]?.effects),
    statements: setup.log,
    sqlstates: setup.log.flatMap(({ sqlstate }) => sqlstate ?? []),
    waited,
  };
}
