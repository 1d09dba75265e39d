// The program looks at a file and then uses it. These tests move the file away between each two such steps in turn.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../scripts/driver/client.ts";
import { loadSetup } from "../../src/config/setup.ts";
import { LocalFiles } from "../../src/config/state_directory.ts";
import { asRefusal } from "../../src/platform/refusal.ts";
import { backUp } from "../../src/workspace/backup.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { createMission } from "../support/missions.ts";
import { isWindows, newSite, scratch } from "../support/program.ts";

const STEPS = ["statSync", "openSync", "readTextFileSync", "readDirSync"];

/** Runs `work`, and moves `path` away after that many steps. Returns where it went, unless `work` took fewer. */
async function movedAfter(steps, path, work) {
  const away = join(scratch(), "away");
  const originals = Object.fromEntries(STEPS.map((name) => [name, Deno[name]]));
  for (const name of STEPS) {
    Deno[name] = (...args) => {
      try {
        return originals[name](...args);
      } finally {
        if (--steps === 0) Deno.renameSync(path, away);
      }
    };
  }
  try {
    await work();
  } finally {
    Object.assign(Deno, originals);
  }
  return steps > 0 ? undefined : away;
}

/** Its server was killed, so what it acknowledged is only in the log. */
async function siteWithLog() {
  const site = newSite();
  const descriptor = await site.register();
  const session = await connect(descriptor);
  await createMission(session, "kept");
  await session.kill();
  const [state, original] = [join(site.workspace, ".packr"), join(scratch(), "state")];
  assert(Deno.statSync(join(state, "journal.db-wal")).size > 0);
  Deno.renameSync(state, original);
  return {
    setup: await loadSetup({ registration: descriptor.registration }),
    reset() {
      if (existsSync(state)) Deno.removeSync(state, { recursive: true });
      Deno.mkdirSync(state, { mode: 0o700 });
      cpSync(original, state, { recursive: true });
    },
  };
}

async function streamsOf(store) {
  const rows = await store.read(({ db }) => db.selectFrom("events").select("stream_id").distinct().execute());
  return rows.map(({ stream_id }) => stream_id);
}

async function streamsAfterStart(setup) {
  const { store } = openWorkspace(setup);
  return await streamsOf(store).finally(() => store.close());
}

function expectStoreRefusal(error) {
  const { code, message } = asRefusal(error);
  assert.match(code, /^(STORE_DAMAGED|STORE_UNAVAILABLE|FILE_UNAVAILABLE)$/, message);
}

/** What each does with a workspace that has started. It may be refused, but never takes the record for an empty one. */
const USES = {
  "a read": async ({ store }) => assert.deepEqual(await streamsOf(store), ["kept"]),
  "a purge": ({ store }) => store.purge(),
  "a backup": async (workspace) => assert.equal((await backUp(workspace, join(scratch(), "copy.db"))).streams, 1),
};

for (const moved of [".packr/journal.db", ".packr"]) {
  for (const [name, use] of Object.entries(USES)) {
    // Windows does not let a file that is open be moved.
    Deno.test(`a server starts, and ${name} loses nothing, whenever ${moved} goes`, { ignore: isWindows }, async () => {
      const { setup, reset } = await siteWithLog();
      const path = join(setup.root, moved);
      let steps = 1;
      for (;; steps++) {
        reset();
        const away = await movedAfter(steps, path, async () => {
          const workspace = openWorkspace(setup);
          await use(workspace).catch(expectStoreRefusal);
          await workspace.store.close();
        });
        if (!away) break;
        await assert.rejects(streamsAfterStart(setup), { code: "STORE_DAMAGED" }, `after step ${steps}`);
        Deno.renameSync(away, path);
        assert.deepEqual(await streamsAfterStart(setup), ["kept"], `after step ${steps}`);
      }
      assert(steps > 5);
    });
  }
}

Deno.test("a backup of a store that was overwritten is refused as damage", async () => {
  const { setup, reset } = await siteWithLog();
  reset();
  Deno.removeSync(join(setup.root, ".packr", "journal.db-wal"));
  Deno.writeTextFileSync(join(setup.root, ".packr", "journal.db"), "Not a database.\n".repeat(1000));
  await assert.rejects(backUp(openWorkspace(setup), join(scratch(), "copy.db")), { code: "STORE_DAMAGED" });
});

Deno.test("a folder of caches that is tidied away while it is listed holds nothing", async () => {
  const workspace = scratch();
  Deno.mkdirSync(join(workspace, ".packr"));
  const files = new LocalFiles(workspace, "caches");
  files.write("a", 1);
  assert(await movedAfter(1, files.path, () => files.names()));
  assert.deepEqual(files.names(), []);
});
