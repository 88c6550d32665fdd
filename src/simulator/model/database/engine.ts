// Runs statements and commits on one database, and caches the results. The database is never
// changed in place: a commit gives a new version. Many states of a search share one version, so
// each statement is worked out only once for it.
import { cached } from "../../../common/cached.ts";
import {
  type OperationResult,
  type RowOperation,
  type Rows,
  schemaNamed,
  type TableSchema,
} from "../../language/rows.ts";
import type { Behaviours } from "./behaviours.ts";
import { exposureOf, noteBehaviours } from "./exposure.ts";
import { initialRows } from "./memory-rows.ts";
import { attempt } from "./read-committed.ts";
import {
  type Locks,
  NOTHING_UNCOMMITTED,
  type RowName,
  tableSeen,
  type Uncommitted,
  type Wait,
} from "./uncommitted.ts";

/** The contents of a database at one moment. Equal contents share one object and one id. */
export interface Version {
  readonly id: number;
  /** What is committed. */
  readonly rows: Rows;
  /** By log, the last id that was drawn. A rollback does not give one back. */
  readonly lastIds: Readonly<Record<string, number>>;
  readonly executions: Map<Uncommitted, Map<RowOperation, Execution>>;
  readonly commits: Map<Uncommitted, Version>;
}

export interface Execution {
  readonly version: Version;
  /** If this has a `wait`, the statement is waiting for a lock and has no result yet. */
  readonly uncommitted: Uncommitted;
  readonly result?: OperationResult;
  /** The behaviours that make the explorer stop after this statement. See exposure.ts. */
  readonly exposure: readonly string[];
  readonly wanted: readonly RowName[];
  /** Its results when other transactions hold locks that it wants, keyed by their ids. */
  contended?: Map<string, Execution>;
  readonly noteBehaviours: () => void;
  /** The last `Behaviours.round` in which this statement was noted. */
  notedIn?: number;
}

export class Engine {
  readonly first: Version;
  private readonly versions = new Map<string, Version>();
  private readonly uncommittedByContents = new Map<string, Uncommitted>();

  constructor(
    private readonly tables: readonly TableSchema[],
    private readonly behaviours: Behaviours,
  ) {
    this.first = this.versionOf(initialRows(tables), {});
  }

  /** Every version's id is below this. */
  get versionCount(): number {
    return this.versions.size;
  }

  execute(
    version: Version,
    own: Uncommitted,
    op: RowOperation,
    others: readonly Uncommitted[],
  ): Execution {
    const known = cached(version.executions, own, () => new Map<RowOperation, Execution>());
    const alone = this.noted(cached(known, op, () => this.workOut(version, own, op, [])));
    if (!others.some(({ locks }) => alone.wanted.some((row) => row in locks))) return alone;
    alone.contended ??= new Map();
    const key = others.map(({ id }) => id).join();
    return this.noted(cached(alone.contended, key, () => this.workOut(version, own, op, others)));
  }

  commit(version: Version, uncommitted: Uncommitted): Version {
    if (uncommitted === NOTHING_UNCOMMITTED) return version;
    return cached(version.commits, uncommitted, () => {
      const tables = this.tables.map((each) => [
        each.name,
        tableSeen(each, version.rows, uncommitted.locks),
      ]);
      return this.versionOf(Object.fromEntries(tables), version.lastIds);
    });
  }

  /**
   * Updates a waiting statement after another transaction commits. As in PostgreSQL, it skips a row
   * that was deleted, even if a new row has the same key.
   */
  afterCommitOf({ locks }: Uncommitted, waiter: Uncommitted): Uncommitted {
    if (!waiter.wait) return waiter;
    const rest = waiter.wait.rest.filter((row) => !locks[row]?.deleted);
    if (rest.length === waiter.wait.rest.length) return waiter;
    return this.uncommittedOf(waiter.locks, { ...waiter.wait, rest });
  }

  private noted(execution: Execution): Execution {
    if (execution.notedIn !== this.behaviours.round) execution.noteBehaviours();
    execution.notedIn = this.behaviours.round;
    return execution;
  }

  private workOut(
    before: Version,
    own: Uncommitted,
    op: RowOperation,
    others: readonly Uncommitted[],
  ): Execution {
    const schema = schemaNamed(this.tables, op.table);
    const lastId = before.lastIds[schema.name] ?? 0;
    const situation = { schema, committed: before.rows, lastId, own, others };
    const done = attempt(op, situation);
    const lastIds = { ...before.lastIds, [schema.name]: lastId + 1 };
    return {
      version: op.op === "append" ? this.versionOf(before.rows, lastIds) : before,
      uncommitted: this.uncommittedOf(done.locks, done.wait),
      result: done.result,
      exposure: exposureOf(op, situation, done),
      wanted: done.wanted,
      contended: undefined,
      noteBehaviours: noteBehaviours.bind(undefined, this.behaviours, op, situation, done),
      notedIn: undefined,
    };
  }

  private versionOf(rows: Rows, lastIds: Version["lastIds"]): Version {
    const key = JSON.stringify([rows, Object.entries(lastIds).sort()]);
    const id = this.versions.size;
    return cached(this.versions, key, () => ({
      id,
      rows,
      lastIds,
      executions: new Map(),
      commits: new Map(),
    }));
  }

  private uncommittedOf(locks: Locks, wait: Wait | undefined): Uncommitted {
    if (!wait && Object.keys(locks).length === 0) return NOTHING_UNCOMMITTED;
    const id = this.uncommittedByContents.size + 1;
    return cached(this.uncommittedByContents, JSON.stringify([locks, wait]), () => ({
      id,
      locks,
      wait,
    }));
  }
}
