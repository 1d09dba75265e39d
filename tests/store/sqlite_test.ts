import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { sql } from "kysely";
import { writePrivate } from "../../scripts/driver/site.ts";
import { createMission, loadMission } from "../../src/domain/missions/journal.ts";
import { sleep } from "../../src/platform/clock.ts";
import { sha256OfFile } from "../../src/platform/digest.ts";
import { appendEvents } from "../../src/store/streams.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { recordBatch } from "../../src/workflows/missions/record_batch.ts";
import { observe } from "../support/missions.ts";
import { scratch } from "../support/program.ts";
import { missionWith } from "../support/rules.ts";
import { storageSuite } from "../support/storage.ts";

const newPath = () => join(scratch(), "journal.db");

Deno.test("a newer store and a damaged one are refused, untouched", async () => {
  const newer = newPath();
  const store = await openSqlite(newer);
  await store.write(({ db }) => db.insertInto("migrations").values({ version: 999 }).execute());
  await store.close();
  for (const [path, code] of [[newer, "STORE_TOO_NEW"], [writePrivate(newPath(), "x".repeat(9000)), "STORE_DAMAGED"]]) {
    const before = sha256OfFile(path);
    await assert.rejects(openSqlite(path), { code });
    assert.equal(sha256OfFile(path), before);
  }
});

// Killing a process cannot show these: only a power cut loses what the operating system has not yet written.
Deno.test("every connection commits durably, to a write-ahead log, and enforces foreign keys", async () => {
  const path = newPath();
  for (const _opening of ["creates the store", "finds it"]) {
    const store = await openSqlite(path);
    const pragma = async (name) => (await store.write(({ db }) => sql.raw(`PRAGMA ${name}`).execute(db))).rows[0][name];
    const FULL = 2;
    assert.equal(await pragma("synchronous"), FULL);
    assert.equal(await pragma("fullfsync"), 1);
    assert.equal(await pragma("foreign_keys"), 1);
    assert.equal(await pragma("journal_mode"), "wal");
    await store.close();
  }
});

Deno.test("a write waits for another writer, while timers and reads go on", async () => {
  const path = newPath();
  const store = await openSqlite(path);
  const other = new DatabaseSync(path);
  other.exec("BEGIN IMMEDIATE");
  const writing = store.write((tx) => createMission(tx, "m", missionWith()));
  await sleep(50);
  await assert.rejects(store.read((tx) => loadMission(tx, "m")), { code: "MISSION_NOT_FOUND" });
  other.exec("COMMIT");
  assert.equal((await writing).length, 1);
  other.close();
  await store.close();
});

Deno.test("recording reads only by whole keys, and the state does not grow with the history", async () => {
  const store = await openSqlite(newPath());
  const created = await store.write((tx) => createMission(tx, "m", missionWith()));
  const events = Array.from({ length: 1000 }, () => observe("stage", "draft"));
  await store.write(async (tx) => {
    const queries = [];
    const spy = {
      transformQuery: ({ node, queryId }) => (queries.push(tx.db.getExecutor().compileQuery(node, queryId)), node),
      transformResult: ({ result }) => Promise.resolve(result),
    };
    const db = tx.db.withPlugin(spy);
    // A query that was compiled earlier does not pass through the plugin.
    db.executeQuery = (query) => (queries.push(query), tx.db.executeQuery(query));
    const { stream } = await recordBatch({ ...tx, db }, {
      mission_id: "m",
      revision: 0,
      events,
    }, { setup: { settings: {} }, identities: new Map() });
    assert(JSON.stringify(stream.state).length < JSON.stringify(created.state).length + 300);
    const lookups = queries.filter((query) => !query.sql.startsWith("insert"));
    assert(lookups.length > 0);
    for (const query of lookups) {
      const { rows } = await sql.raw(`explain query plan ${query.sql}`).execute(tx.db);
      assert.match(rows[0].detail, /^SEARCH .*\(kind=\? AND (id=\?|stream_id=\? AND event_id=\?)\)/);
    }
  });
  await store.close();
});

Deno.test("an event that changes no label, name or owner rewrites none of their indexes", async () => {
  const path = newPath();
  const store = await openSqlite(path);
  const kind = {
    name: "named",
    version: 1,
    evolve: (_, event) => event,
    attention: ({ label }) => label,
    keys: ({ name, owner }) => ({ name, owner }),
  };
  const keys = { label: "open", name: "first", owner: "me" };
  let stream = await store.write((tx) => appendEvents(tx, kind, "s", [keys]));
  const other = new DatabaseSync(path);
  const pagesWritten = async (event) => {
    other.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    stream = await store.write((tx) => appendEvents(tx, kind, stream, [event]));
    const stored = other.prepare("select attention, name, owner from streams").get();
    assert.deepEqual(Object.values(stored), [event.label, JSON.stringify(event.name), event.owner]);
    return other.prepare("PRAGMA wal_checkpoint").get().log;
  };
  // The stream's row, the event's row, and the event's key.
  assert.equal(await pagesWritten(keys), 3);
  for (const key of Object.keys(keys)) assert(await pagesWritten(Object.assign(keys, { [key]: "changed" })) > 3);
  other.close();
  await store.close();
});

Deno.test("SQLite as a store", (test) => {
  const path = newPath();
  return storageSuite(test, () => openSqlite(path));
});
