import assert from "node:assert/strict";
import { storableText } from "../../src/platform/json.ts";
import { audit } from "../../src/store/audit.ts";
import { appendEvents, countStreams, eachStream, findEvents, loadStream, readEvents } from "../../src/store/streams.ts";

const counters = {
  name: "counter",
  evolve: (total = 0, { add }) => total + add,
  eventId: ({ id }) => id,
  attention: (total) => total < 0 ? "negative" : undefined,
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

  await test.step("a newer format is refused", async () => {
    await store.write(({ db }) => db.insertInto("migrations").values({ version: 999 }).execute());
    await assert.rejects(open(), { code: "STORE_TOO_NEW" });
  });
  await Promise.all(stores.map((one) => one.close()));
}
