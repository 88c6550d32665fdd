import { count } from "../../../common/wording.ts";
import type { QueryResult, SqlConnection } from "../../in-process/stores/sql-store.ts";
import { quoted } from "../../language/sql.ts";
import type { Query, Race } from "./races.ts";

export const isolationLevels = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"] as const;
export type Isolation = (typeof isolationLevels)[number];

export interface RaceStatement {
  readonly worker: "A" | "B";
  readonly sql: string;
  /** What came back, in a few words. Empty where there is nothing to say. */
  readonly result: string;
  readonly sqlstate?: string;
}

export interface RaceSetup {
  readonly race: Race;
  readonly isolation: Isolation;
  readonly schema: string;
  /** Statements in the order in which they returned. */
  readonly log: RaceStatement[];
}

const SERIALIZATION_FAILURE = "40001";

/** One worker's side of a race, with everything that it sends written down. */
export class Contender {
  private hasWork = false;

  constructor(
    private readonly worker: "A" | "B",
    private readonly connection: SqlConnection,
    private readonly setup: RaceSetup,
  ) {}

  readonly query: Query = async (sql) => {
    const { worker } = this;
    try {
      const answer = await this.connection.query(sql);
      this.setup.log.push({ worker, sql, result: summary(sql, answer) });
      return answer;
    } catch (error) {
      const sqlstate = (error as { code?: string }).code;
      this.setup.log.push({ worker, sql, result: `error ${sqlstate}`, sqlstate });
      throw error;
    }
  };

  async begin(): Promise<void> {
    await this.query(`BEGIN ISOLATION LEVEL ${this.setup.isolation}`);
    await this.connection.query(`SET LOCAL search_path = ${quoted(this.setup.schema)}`);
  }

  async check(): Promise<void> {
    this.hasWork = await this.setup.race.check(this.query);
  }

  async act(): Promise<void> {
    if (this.hasWork) await this.setup.race.act(this.query);
  }

  /** Says whether the work got through. A serialization failure is rolled back, for a retry. */
  async survives(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if ((error as { code?: string }).code !== SERIALIZATION_FAILURE) throw error;
      await this.query("ROLLBACK");
      return false;
    }
  }

  /** The whole transaction again, from its read: a retry must not reuse what the first try saw. */
  async retry(): Promise<void> {
    await this.begin();
    await this.check();
    await this.act();
    await this.query("COMMIT");
  }
}

function summary(sql: string, { rows, changed }: QueryResult): string {
  if (sql.startsWith("SELECT")) {
    return rows.length === 0
      ? "no row"
      : rows.map((row) => Object.values(row).join(" ")).join(", ");
  }
  return /^(INSERT|UPDATE)/.test(sql) ? count(changed, "row") : "";
}
