import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { filesBelow } from "../../../src/platform/files.ts";
import { leakEverywhere, redactionSuite, SECRET, textFile } from "../../suites/redaction.ts";
import { CACHED, outcome } from "../../support/envelope.ts";
import { peer, reply } from "../../support/peer.ts";
import { assertRefused, cli, cliJson, newSite, open, scratch } from "../../support/program.ts";

redactionSuite(Deno.test, () => ["--workspace", scratch()]);

Deno.test("after redact no byte of the workspace holds the text, and its operation replays", async () => {
  let invocations = 0;
  await using plane = await peer((socket) => {
    invocations++;
    reply(socket, { key: SECRET, padding: Array(4000).fill("too large for the store") });
  });
  const site = newSite();
  const descriptor = await site.register({ control_plane_socket: plane.path });
  const where = ["--registration", descriptor.registration];
  await using session = await open(descriptor);
  const { agent } = await leakEverywhere(session);
  // Long texts that are replaced leave the secret on free pages, and in the gaps of pages that are in use.
  for (let note = 0; note < 30; note++) {
    const { discovery_id } = await agent.call("leave_note", {
      summary: `Note ${note}`,
      details: SECRET.repeat(note * 20 + 1),
    });
    await agent.call("knowledge", { action: "update", discovery_id, details: "Shorter" });
  }
  const operate = () => session.send("vibepackr.headless.health", site.envelope("ref-zq7leaked"));
  await operate();
  const state = join(site.workspace, ".packr");
  const holders = () => filesBelow(state).filter((name) => readFileSync(join(state, name)).includes("zq7leak"));
  assert.equal(holders().filter((name) => /-wal$|^reports/.test(name)).length, 2);

  await cliJson("journal", "redact", "--text-file", textFile("zq7leaked"), ...where);
  assert.deepEqual(holders(), []);
  const again = await operate();
  assert.deepEqual([outcome(again), invocations], [["OK", "OK", CACHED], 1]);
  assert.match(again.body.product_result.payload.result.key, /^\[redacted 1]/);

  // A redacted event is as well guarded against a later edit as any other.
  using database = new DatabaseSync(join(state, "journal.db"));
  database.exec("update events set body = replace(body, 'Tried', 'Fried') where kind = 'agent'");
  assertRefused(await cli("journal", "verify", ...where), "STORE_DAMAGED");
  assertRefused(await cli("journal", "redact", "--text-file", textFile("Fried [red"), ...where), "STORE_DAMAGED");
});
