import type { Compilable, CompiledQuery, Kysely } from "kysely";
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

/**
 * A query that every write makes. Building its SQL costs more than SQLite takes to run it, and is done while other
 * writers wait, so it is built once for each engine.
 *
 * `build` is given each value's name in place of the value. So it must only pass the values on, and bind no others.
 */
export function compiledOnce<Values extends object, Row>(
  build: (db: Kysely<Tables>, values: Values) => Compilable<Row>,
): (tx: Transaction, values: Values) => Promise<Row[]> {
  // Each engine has a key type of its own, which all its transactions share.
  const byEngine = new WeakMap<Transaction["keyType"], CompiledQuery<Row>>();
  return async ({ db, keyType }, values) => {
    let query = byEngine.get(keyType);
    if (!query) {
      query = build(db, Object.fromEntries(Object.keys(values).map((name) => [name, name])) as Values).compile();
      const isNamed = (name: unknown): boolean => typeof name === "string" && Object.hasOwn(values, name);
      if (!query.parameters.every(isNamed)) throw new Error(`A value has no name in: ${query.sql}`);
      byEngine.set(keyType, query);
    }
    const parameters = query.parameters.map((name) => values[name as keyof Values]);
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
