import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveOperation } from "../../../src/domain/operations/administration.ts";
import { appendOperationEvent, reserve } from "../../../src/domain/operations/journal.ts";
import { replayOperation } from "../../../src/domain/operations/replay.ts";
import { succeeded } from "../../../src/domain/operations/results.ts";
import { openSqlite } from "../../../src/store/sqlite/store.ts";
import { scratch } from "../../support/program.ts";

const reservation = { tool: "t", request: {}, identity: "i" };

Deno.test("a reservation with no result may be running for a minute, and then its process has stopped", () => {
  const operation = { id: "a", state: { reserved: { ...reservation, at: 1000 } } };
  assert.throws(() => replayOperation(operation, reservation, 1060), /may still be running/);
  assert.throws(() => replayOperation(operation, reservation, 1061), /its process stopped/);
});

Deno.test("only the same finding may be repeated, and a recorded result takes none", async () => {
  const store = await openSqlite(join(scratch(), "journal.db"));
  const resolve = (ref, note) => store.write((tx) => resolveOperation(tx, ref, { outcome: "happened", note }));
  await store.write(async (tx) => {
    await reserve(tx, "lost", reservation);
    await appendOperationEvent(tx, await reserve(tx, "done", reservation), { kind: "recorded", result: succeeded({}) });
  });
  const first = await resolve("lost", "seen");
  assert.equal((await resolve("lost", "seen")).digest, first.digest);
  await assert.rejects(resolve("lost", "seen elsewhere"), { code: "OPERATION_NOT_UNCERTAIN" });
  await assert.rejects(resolve("done", "seen"), { code: "OPERATION_NOT_UNCERTAIN" });
  await store.close();
});
