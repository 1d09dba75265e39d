import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { writePrivate } from "../../../scripts/driver/site.ts";
import { canonicalJson } from "../../../src/platform/digest.ts";
import { chainLink, chainStart } from "../../../src/store/fold.ts";
import { agentOn } from "../../support/governance.ts";
import { authorised, createMission, delivery, record } from "../../support/missions.ts";
import { assertRefused, cli, cliJson, openWorkspace, scratch } from "../../support/program.ts";

const DAMAGE = {
  edited: ["update events set body = replace(body, 'draft', 'drift') where AT 2", 2],
  removed: ["delete from events where AT 3", 3],
  "cut short": ["delete from events where AT 5", 5],
  reordered: [
    "update events set position = 9 where AT 1; update events set position = 1 where AT 2; update events set position = 2 where AT 9",
    1,
  ],
  "wrong state": [`update streams set state = replace(state, '"revision":5', '"revision":4') where id = 'ID'`, 5],
  headless: ["delete from streams where id = 'ID'", 0],
};

Deno.test("verify names the stream and position of each kind of damage", async () => {
  const workspace = scratch();
  {
    await using session = await openWorkspace(workspace);
    for (const id of ["whole", ...Object.keys(DAMAGE)]) {
      await createMission(session, id);
      await record(session, id, ...authorised(), ...delivery("b"));
    }
  }
  assert.deepEqual(await cliJson("journal", "verify", "--workspace", workspace), {
    ok: true,
    streams: 7,
    events: 42,
    faults: [],
  });
  const database = new DatabaseSync(join(workspace, ".packr/journal.db"), { enableForeignKeyConstraints: false });
  for (const [id, [sql]] of Object.entries(DAMAGE)) {
    database.exec(sql.replaceAll("AT", "stream_id = 'ID' and position =").replaceAll("ID", id));
  }
  database.close();
  const result = await cli("journal", "verify", "--workspace", workspace);
  assertRefused(result, "STORE_DAMAGED");
  assert.deepEqual(
    result.stderr.match(/mission ".*", position \d+/g).sort(),
    Object.entries(DAMAGE).map(([id, [, at]]) => `mission "${id}", position ${at}`).sort(),
  );
});

Deno.test("a backup taken under load restores and verifies, and its export can be checked alone", async () => {
  const [workspace, restored, out] = [scratch(), scratch(), join(scratch(), "backup.db")];
  await using session = await openWorkspace(workspace);
  const agent = await agentOn(session, "busy");
  await agent.call("leave_note", { summary: "Escapes \x1b[31m and \u009b stay text" });
  let done = false;
  const backup = cliJson("journal", "backup", "--out", out, "--workspace", workspace).finally(() => done = true);
  while (!done) await agent.checkIn();
  const { events } = await backup;
  assertRefused(await cli("journal", "backup", "--out", out, "--workspace", workspace), "OUTPUT_FILE_NOT_FRESH");

  writePrivate(join(restored, ".packr/journal.db"), Deno.readFileSync(out));
  assert.equal((await cliJson("journal", "verify", "--workspace", restored)).events, events);
  const { stdout } = await cli("journal", "export", "--workspace", restored);
  assert(!stdout.includes("\x1b") && !stdout.includes("\u009b") && !stdout.includes(agent.client_session_id));
  const lines = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(lines.length, events);
  lines.forEach(({ kind, stream_id, position, digest, event }, index) =>
    assert.equal(
      digest,
      chainLink(position ? lines[index - 1].digest : chainStart(kind, stream_id), canonicalJson(event)),
    )
  );
  await using again = await openWorkspace(restored);
  const found = await again.call("search_knowledge_graph", {
    query: "escape",
    client_session_id: agent.client_session_id,
  });
  assert.equal(found.count, 1);
});
