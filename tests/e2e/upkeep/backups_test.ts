import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writePrivate } from "../../../scripts/driver/site.ts";
import { backupSuite } from "../../suites/backups.ts";
import { countedWorkspace, runSql, spoil } from "../../support/backups.ts";
import { assertRefused, cliJson, scratch } from "../../support/program.ts";

backupSuite(Deno.test, async () => {
  const workspace = await countedWorkspace();
  return Object.assign(workspace, {
    sql: (statements) => runSql(workspace.storePath, statements),
    lose: () => Deno.removeSync(join(workspace.site.workspace, ".packr"), { recursive: true }),
    swapFor(backup) {
      for (const suffix of ["", "-wal", "-shm"]) rmSync(workspace.storePath + suffix, { force: true });
      writePrivate(workspace.storePath, Deno.readFileSync(backup));
    },
    misindexThirdNote: "insert or replace into note_terms (rowid, terms) values (3, 'other')",
  });
});

Deno.test("restore refuses a bad backup and a store in use, and salvages a damaged store", async () => {
  await using workspace = await countedWorkspace();
  await workspace.work("early");
  const backup = await workspace.write("backup");
  {
    await using session = await workspace.serve();
    await workspace.operate(session, "late");
    assertRefused(await workspace.journal("restore", backup), "STORE_BUSY");
  }
  const spoiled = writePrivate(join(scratch(), "spoiled.db"), Deno.readFileSync(backup));
  spoil(spoiled, "events_by_id");
  for (const file of [spoiled, writePrivate(join(scratch(), "empty"), ""), workspace.at[1], workspace.storePath]) {
    assertRefused(await workspace.journal("restore", file), "BACKUP_INVALID");
  }

  // With its events unreadable, an operation's stored state still gives its reservation.
  spoil(workspace.storePath, "events");
  assertRefused(await workspace.journal("rebuild"), "STORE_DAMAGED");
  const damaged = Deno.readFileSync(workspace.storePath);
  const { carried, kept_path } = await workspace.journalJson("restore", backup);
  assert.deepEqual([carried, Deno.readFileSync(kept_path)], [["late"], damaged]);
  {
    await using session = await workspace.serve();
    assert.equal((await workspace.operate(session, "late")).body.transport_status, "UNCERTAIN");
  }
  assert.equal(workspace.plane.requests.length, 2);

  spoil(workspace.storePath, "events");
  spoil(workspace.storePath, "streams");
  assert.match((await workspace.journal("restore", backup)).stderr, /could not be read, and could run again: "late"/);
});

Deno.test("a backup of format 2 is restored, and left as it was", async () => {
  const bytes = Deno.readFileSync(new URL("../../fixtures/format_2.db", import.meta.url));
  const [backup, workspace] = [writePrivate(join(scratch(), "old.db"), bytes), scratch()];
  const { events } = await cliJson("journal", "restore", backup, "--workspace", workspace);
  assert.equal((await cliJson("journal", "verify", "--workspace", workspace)).events, events);
  assert.deepEqual(Deno.readFileSync(backup), bytes);
});
