import assert from "node:assert/strict";
import { join } from "node:path";
import { storableText } from "../../src/platform/json.ts";
import { audit } from "../../src/store/audit.ts";
import { refreshFolds } from "../../src/store/refresh.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import {
  eachKeySeenUntil,
  eachStreamOwnedBy,
  eachStreamSeenSince,
  findStreamIds,
} from "../../src/store/stream_lookup.ts";
import {
  appendEvents,
  countStreams,
  eachStream,
  findEvents,
  listStreams,
  loadStream,
  loadStreams,
  readEvents,
} from "../../src/store/streams.ts";
import { copyRecord } from "../../src/workspace/copying.ts";
import { scratch } from "./program.ts";

const counters = {
  name: "counter",
  version: 1,
  evolve: (total = 0, { add }) => total + add,
  eventId: ({ id }) => id,
  attention: (total) => total < 0 ? "negative" : undefined,
};

/** A later version of the same fold, which gives other states and other labels. */
const doubled = {
  ...counters,
  version: 2,
  evolve: (total = 0, { add }) => total + 2 * add,
  attention: (total) => total > 100 ? "large" : undefined,
};

const append = async (tx, id, ...events) =>
  appendEvents(tx, counters, await loadStream(tx, counters, id) ?? id, events);

/** What every engine must do. `open` gives another connection to the same new store. */
export async function storageSuite(test, open) {
  const stores = await Promise.all([open(), open(), open()]);
  const [store] = stores;

  await test.step("any text is stored, under the same digest", async () => {
    const text = storableText("nul\0 half\ud800 'quote' \\u0000 \\ 😀 naïve");
    const { digest } = await store.write((tx) => append(tx, text, { add: 0.1, id: text, text }));
    assert.equal(digest, "39d5bb57b51e1526c0b95e83c26c7ffdb7ccb7e8dd781b6d4a87a52798228589");
    const [found] = await store.read((tx) => findEvents(tx, counters, text, [text, "absent"]));
    assert.deepEqual(found, { position: 0, digest, event: { add: 0.1, id: text, text } });
  });

  await test.step("IDs sort by their bytes, and attention follows the state", async () => {
    await store.write(async (tx) => {
      for (const id of ["b", "B", "é", "_", "a"]) await append(tx, id, { add: -1 });
      await append(tx, "b", { add: 1 });
    });
    const negative = await store.read((tx) => Array.fromAsync(eachStream(tx, counters, "negative"), ({ id }) => id));
    assert.deepEqual([negative, await store.read((tx) => countStreams(tx, counters))], [["B", "_", "a", "é"], 6]);
  });

  await test.step("streams are found by name, by owner and by when they were seen", async () => {
    const keyed = {
      name: "keyed",
      version: 1,
      evolve: (_, keys) => keys,
      attention: () => "open",
      keys: (keys) => keys,
    };
    const ids = Array.from({ length: 30 }, (_, number) => `k${10 + number}`);
    const idsOf = (streams) => Array.fromAsync(streams, ({ id }) => id);
    const undone = store.write(async (tx) => {
      for (const [number, id] of ids.entries()) {
        const owner = number < 2 ? "first" : "rest";
        await appendEvents(tx, keyed, id, [{ name: `nul\0${number % 15}`, owner, seen_at: number + 0.5 }]);
      }
      assert.deepEqual(await findStreamIds(tx, keyed, { name: "nul\x003" }), ["k13", "k28"]);
      assert.deepEqual(await findStreamIds(tx, keyed, { name: "nul\x003" }, "closed"), []);
      assert.deepEqual(await idsOf(eachStreamOwnedBy(tx, keyed, "first", "open")), ["k10", "k11"]);
      assert.deepEqual(await idsOf(eachStreamSeenSince(tx, keyed, 2.5)), ids.slice(2).reverse());
      const silent = await Array.fromAsync(eachKeySeenUntil(tx, keyed, "open", 0.5));
      assert.deepEqual(silent, [{ id: "k10", name: "nul\x000", seen_at: 0.5 }]);
      // Later steps verify the store, and know no such kind.
      throw new Error("undo");
    });
    await assert.rejects(undone, /^Error: undo$/);
  });

  await test.step("work that throws leaves nothing", async () => {
    await assert.rejects(store.write((tx) => append(tx, "undone", { add: 1 }).then(() => assert.fail("stop"))), /stop/);
    assert.equal(await store.read((tx) => loadStream(tx, counters, "undone")), undefined);
  });

  await test.step("racing writers of a new stream lose nothing", async () => {
    await Promise.all(
      Array.from({ length: 60 }, (_, index) => stores[index % 3].write((tx) => append(tx, "raced", { add: 1 }))),
    );
    assert.equal((await store.read((tx) => loadStream(tx, counters, "raced"))).state, 60);
  });

  await test.step("a long stream pages, and the whole store verifies", async () => {
    await store.write((tx) => append(tx, "long", ...Array(1200).fill({ add: 1 })));
    assert.deepEqual(
      (await store.read((tx) => readEvents(tx, counters, "long", 1198, 5))).map(({ position }) => position),
      [1198, 1199],
    );
    assert.deepEqual(await store.read((tx) => audit(tx, [counters])), { streams: 8, events: 1267, faults: [] });
  });

  await test.step("writers that hold no lock conflict and are run again, on a new stream too", async () => {
    const appendUnlocked = async (tx) => {
      const [stream] = await loadStreams(tx, counters, ["unlocked"]);
      await appendEvents(tx, counters, stream ?? "unlocked", [{ add: 1 }]);
    };
    await Promise.all(Array.from({ length: 30 }, (_, index) => stores[index % 3].write(appendUnlocked)));
    assert.equal((await store.read((tx) => loadStream(tx, counters, "unlocked"))).state, 30);
  });

  await test.step("an append that expects another length is run again, unless it conflicts with itself", async () => {
    const outdated = await store.write((tx) => append(tx, "stale", { add: 1 }));
    await store.write((tx) => append(tx, "stale", { add: 1 }));
    const wrongGuesses = [outdated, "stale"];
    const { state, length } = await store.write(async (tx) =>
      appendEvents(tx, counters, wrongGuesses.shift() ?? await loadStream(tx, counters, "stale"), [{ add: 1 }])
    );
    assert.deepEqual([state, length, wrongGuesses], [3, 3, []]);
    const twice = store.write(async (tx) => {
      const stream = await loadStream(tx, counters, "stale");
      await appendEvents(tx, counters, stream, [{ add: 1 }]);
      await appendEvents(tx, counters, stream, [{ add: 1 }]);
    });
    await assert.rejects(twice, /outdated copy/);
  });

  const labelled = (one, kind, label) => one.read((tx) => Array.fromAsync(eachStream(tx, kind, label), ({ id }) => id));
  const faultsUnder = async (kind) => (await store.read((tx) => audit(tx, [kind]))).faults;

  await test.step("every way of loading derives a state that another version stored", async () => {
    const states = await store.read(async (tx) => [
      (await loadStream(tx, doubled, "long")).state,
      (await loadStreams(tx, doubled, ["long"]))[0].state,
      (await listStreams(tx, doubled, "lon", 1))[0].state,
    ]);
    assert.deepEqual(states, [2400, 2400, 2400]);
    assert.deepEqual(await faultsUnder(doubled), []);
    assert.notDeepEqual(await faultsUnder({ ...doubled, version: 1 }), []);
  });

  await test.step("a copy's labels are refreshed, whatever the empty destination had recorded", async () => {
    const copy = await openSqlite(join(scratch(), "copy.db"));
    await refreshFolds(copy, [doubled]);
    await store.read((from) => copy.write((to) => copyRecord(from, to)));
    await refreshFolds(copy, [doubled]);
    assert.deepEqual(await labelled(copy, doubled, "large"), ["long", "raced"]);
    await copy.close();
  });

  await test.step("a refresh that is cut short keeps its progress, and a finished one is not repeated", async () => {
    await store.write(async (tx) => {
      for (let index = 0; index < 60; index++) await append(tx, `many ${index}`, { add: 51 });
    });
    const large = () => store.read((tx) => countStreams(tx, doubled, "large"));
    let commits = 0;
    const dying = { ...store, write: (work) => commits++ < 1 ? store.write(work) : Promise.reject(new Error("cut")) };
    await assert.rejects(refreshFolds(dying, [doubled]), /cut/);
    assert(await large() > 0 && await large() < 62);
    await Promise.all(stores.map((one) => refreshFolds(one, [doubled])));
    assert.deepEqual([await large(), await labelled(store, doubled, "negative")], [62, []]);
    assert.deepEqual(await faultsUnder(doubled), []);

    let reads = 0;
    await refreshFolds({ read: (work) => (reads++, store.read(work)) }, [doubled]);
    assert.equal(reads, 1);
  });

  await test.step("an earlier release goes on with the store, and the later one catches up after it", async () => {
    await refreshFolds(store, [counters]);
    assert.equal((await store.write((tx) => append(tx, "stale", { add: 60 }))).state, 63);
    const unable = { ...counters, evolve: () => undefined };
    await assert.rejects(store.read((tx) => loadStream(tx, unable, "long")), { code: "STORE_TOO_NEW" });
    assert.deepEqual((await faultsUnder(unable)).map(({ stream_id }) => stream_id), ["stale"]);
    await refreshFolds(store, [doubled]);
    assert((await labelled(store, doubled, "large")).includes("stale"));
  });

  await test.step("a new version hides no damage", async () => {
    await store.write(async ({ db }) => {
      await db.updateTable("events").set({ body: '{"add":7}' }).where("stream_id", "=", "raced")
        .where("position", "=", 4).execute();
      await db.updateTable("streams").set((row) => ({
        length: 1,
        digest: row.selectFrom("events").select("digest").where("stream_id", "=", "stale").where("position", "=", 0),
      })).where("id", "=", "stale").execute();
    });
    const third = { ...doubled, version: 3 };
    await refreshFolds(store, [third]);
    for (const kind of [counters, third]) {
      await assert.rejects(store.read((tx) => loadStream(tx, kind, "raced")), { code: "STORE_DAMAGED" });
      const places = (await faultsUnder(kind)).map(({ stream_id, position }) => [stream_id, position]);
      assert.deepEqual(places, [["raced", 4], ["stale", 3]]);
    }
  });

  await test.step("a newer format is refused", async () => {
    await store.write(({ db }) => db.insertInto("migrations").values({ version: 999 }).execute());
    await assert.rejects(open(), { code: "STORE_TOO_NEW" });
  });
  await Promise.all(stores.map((one) => one.close()));
}
