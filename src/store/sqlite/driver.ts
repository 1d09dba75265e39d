import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type TransactionSettings,
} from "kysely";

const MAX_CACHED_STATEMENTS = 200;

/** Waiting inside SQLite freezes the event loop, so longer waits are retried by the store instead. */
const BUSY_TIMEOUT_MS = 8;

/**
 * One connection. Kysely's own driver begins deferred, and a deferred transaction fails at once when it meets a
 * second writer; this one takes the write lock up front.
 */
class SqliteDriver implements Driver, DatabaseConnection {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= MAX_CACHED_STATEMENTS) this.#statements.clear();
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #run<Row>(sql: string, parameters: readonly unknown[] = []): Promise<Row[]> {
    // Inside a promise, so that what SQLite throws becomes a rejection.
    return new Promise((resolve) => resolve(this.#prepared(sql).all(...parameters as SQLInputValue[]) as Row[]));
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return { rows: await this.#run<Row>(sql, parameters) };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async init(): Promise<void> {
    await this.#run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    await this.#run("PRAGMA synchronous = FULL");
    await this.#run("PRAGMA fullfsync = ON");
    await this.#run("PRAGMA foreign_keys = ON");
  }

  acquireConnection(): Promise<DatabaseConnection> {
    return Promise.resolve(this);
  }

  async beginTransaction(_: DatabaseConnection, { accessMode }: TransactionSettings): Promise<void> {
    await this.#run(accessMode === "read only" ? "BEGIN" : "BEGIN IMMEDIATE");
  }

  async commitTransaction(): Promise<void> {
    await this.#run("COMMIT");
  }

  async rollbackTransaction(): Promise<void> {
    // After a full disk SQLite may have rolled back already, and a second rollback would hide the real error.
    if (this.#database.isTransaction) await this.#run("ROLLBACK");
  }

  releaseConnection(): Promise<void> {
    return Promise.resolve();
  }

  destroy(): Promise<void> {
    return Promise.resolve();
  }
}

/** The caller keeps the database and closes it. */
export function sqliteDialect(database: DatabaseSync): Dialect {
  return {
    createDriver: () => new SqliteDriver(database),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
