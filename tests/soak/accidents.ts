import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { writePrivate } from "../../scripts/driver/site.ts";
import { sleep } from "../../src/platform/clock.ts";
import { startSession } from "../support/accidents.ts";
import { assertRefused, cli, launch, scratch } from "../support/program.ts";

/** Takes a file or folder away, and puts it back over whatever is there by then. */
async function without(path, meanwhile) {
  const away = join(scratch(), "away");
  Deno.renameSync(path, away);
  await meanwhile();
  Deno.renameSync(away, path);
}

/** Each is put right before it returns, so that in the end the record must hold all that was acknowledged. */
export function accidentsOf(folder, where, random) {
  const state = join(folder, ".packr");
  const store = join(state, "journal.db");
  const pause = () => sleep(random() * 300);
  return {
    "state folder removed": () =>
      without(state, async () => {
        assertRefused(await startSession(...where), "STORE_DAMAGED");
        assert(!existsSync(state));
      }),
    "store deleted": () => without(store, pause),
    "store replaced by an empty file": () =>
      without(store, async () => {
        writePrivate(store, "");
        assertRefused(await cli("status", ...where), "STORE_DAMAGED");
      }),
    async "lock held"() {
      using database = new DatabaseSync(store);
      database.exec("pragma busy_timeout = 15000; begin immediate");
      await pause();
      database.exec("rollback");
    },
    async "export stalled"() {
      const { command, args } = launch("journal", "export", ...where);
      const child = spawn(command, args);
      const closed = once(child, "close");
      await once(child.stdout, "readable");
      await pause();
      child.stdout.resume();
      assert.deepEqual(await closed, [0, null]);
    },
  };
}

/** Has every accident once, and then random ones, at random times until `isOver`. Returns how many there were. */
export async function haveAccidents(accidents, random, isOver) {
  const all = Object.values(accidents);
  let count = 0;
  for (; count < all.length || !isOver(); count++) {
    await sleep(random() * 3000);
    await (all[count] ?? all[Math.floor(random() * all.length)])();
  }
  return count;
}
