import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { writePrivate } from "../../scripts/driver/site.ts";
import { eachRow } from "../../src/store/rows.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { eachStream, findEvents } from "../../src/store/streams.ts";
import { STREAM_KINDS } from "../../src/workspace/stream_kinds.ts";
import { verifySqlite } from "../../src/workspace/verification.ts";
import { countedWorkspace } from "../support/backups.ts";
import { authorised, createMission, delivery, record } from "../support/missions.ts";
import { scratch } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";

const PAGE_BYTES = 4096;
const FLIPS_PER_PAGE = 8 * SCALE;

/** What each of the program's ways into the store gives: by key, by label, by event ID and by search. */
async function everyRead(tx) {
  const reads = [];
  for (const kind of STREAM_KINDS) {
    for (const label of [undefined, "uncertain"]) reads.push(await Array.fromAsync(eachStream(tx, kind, label)));
  }
  for (const table of ["sessions", "aliases"]) reads.push(await Array.fromAsync(eachRow(tx, table)));
  for await (const event of eachRow(tx, "events")) {
    reads.push(event, await findEvents(tx, { name: event.kind }, event.stream_id, [event.event_id ?? ""]));
  }
  for (const required of [[], [["walru"]], [["walru"], ["ref3", "ref7"]]]) {
    const ranked = required.length > 0;
    reads.push(await tx.textIndex.find(tx.db, { required, ranked, limit: 100 }));
  }
  // A state that is derived again has keys with no value, which a stored one has lost.
  return JSON.parse(JSON.stringify(reads));
}

async function readFrom(path, bytes, read) {
  const store = await openSqlite(writePrivate(path, bytes));
  return await store.read(read).finally(() => store.close());
}

Deno.test("with a byte of any page flipped, verify fails or every read gives what it gave before", async () => {
  await using workspace = await countedWorkspace();
  await workspace.work(...Array.from({ length: 10 }, (_, index) => `ref${index}`));
  {
    await using session = await workspace.serve();
    await createMission(session, "mission");
    await record(session, "mission", ...authorised(), ...delivery("b"));
  }
  const whole = Deno.readFileSync(workspace.storePath);
  const folder = scratch();
  const before = await readFrom(join(folder, "whole"), whole, everyRead);
  assert.deepEqual((await readFrom(join(folder, "whole"), whole, verifySqlite)).faults, []);

  const counts = { pages: whole.length / PAGE_BYTES, caught: 0, harmless: 0 };
  for (let start = 0; start < whole.length; start += PAGE_BYTES) {
    // Most of a page may be unused zeros, where a flip shows nothing.
    const used = [...Array(PAGE_BYTES).keys()].filter((offset) => offset < 8 || whole[start + offset] !== 0);
    const offsets = await fc.sample(fc.constantFrom(...used), { seed: SEED + start, numRuns: FLIPS_PER_PAGE });
    for (const offset of new Set(offsets)) {
      const path = join(folder, String(start + offset));
      const flipped = whole.with(start + offset, whole[start + offset] ^ 0xff);
      const passes = await readFrom(path, flipped, verifySqlite).then(({ faults }) => faults.length === 0, () => false);
      if (passes) assert.deepEqual(await readFrom(path, flipped, everyRead), before, `byte ${start + offset}`);
      counts[passes ? "harmless" : "caught"]++;
      Deno.removeSync(path);
    }
  }
  console.log(counts);
  assert(counts.caught > counts.pages);
});
