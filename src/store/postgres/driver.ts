import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from "kysely";
import type pg from "pg";
import type { Server } from "./connection.ts";

/** Above the second in which the server finds a deadlock, and short, because the store retries. */
const LOCK_TIMEOUT = "3s";
/** Frees the locks of a client that froze or vanished. */
const ABANDONED_AFTER = "30s";

/** A reader sees one moment. A writer locks what it will change, and then sees the latest. */
const BEGIN = {
  read: "begin isolation level repeatable read read only",
  write: `begin isolation level read committed; set local lock_timeout = '${LOCK_TIMEOUT}';
    set local idle_in_transaction_session_timeout = '${ABANDONED_AFTER}';
    select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`,
};

class Connection implements DatabaseConnection {
  broken = false;

  constructor(readonly client: pg.Client, readonly server: Server) {}

  async run<Row>(sql: string, parameters?: readonly unknown[]): Promise<Row[]> {
    try {
      return (await this.client.query(sql, parameters as unknown[] | undefined)).rows as Row[];
    } catch (error) {
      const refusal = this.server.coded(error);
      this.broken ||= refusal.code === "STORE_UNAVAILABLE";
      throw refusal;
    }
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return { rows: await this.run<Row>(sql, parameters) };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }
}

/** Kysely's own driver would wait on a dead connection to roll back, and then return it to the pool. */
function driverFor(server: Server, schema: string): Driver {
  return {
    init: () => Promise.resolve(),
    async acquireConnection() {
      try {
        return new Connection(await server.pool.acquire(), server);
      } catch (error) {
        throw server.coded(error);
      }
    },
    async beginTransaction(connection: Connection, { accessMode }) {
      const begin = accessMode === "read only" ? BEGIN.read : BEGIN.write;
      // Settings last for the transaction alone, so that a pooler may hand the session to another workspace.
      await connection.run(`${begin}; set local search_path = ${schema}`);
    },
    async commitTransaction(connection: Connection) {
      await connection.run("commit");
    },
    async rollbackTransaction(connection: Connection) {
      if (!connection.broken) await connection.run("rollback");
    },
    releaseConnection: ({ client, broken }: Connection) => Promise.resolve(server.pool.release(client, broken)),
    destroy: () => Promise.resolve(server.pool.close()),
  };
}

export function postgresDialect(server: Server, schema: string): Dialect {
  return {
    createDriver: () => driverFor(server, schema),
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PostgresQueryCompiler(),
    createIntrospector: (db) => new PostgresIntrospector(db),
  };
}
