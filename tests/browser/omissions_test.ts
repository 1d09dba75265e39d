import assert from "node:assert/strict";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { storeNote } from "../../src/domain/knowledge/notes.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { agentOn } from "../support/governance.ts";
import { createMission, observe, record } from "../support/missions.ts";
import { openWorkspace, scratch } from "../support/program.ts";
import { reportOf } from "../support/report.ts";
import { readerOf } from "./reader.ts";

Deno.test("what does not fit is counted, and the flag that the page names gets it", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  const agent = await agentOn(session, "writer");
  await agent.call("knowledge", { action: "store", summary: "Old and critical", severity: "critical" });
  await agent.call("leave_note", { summary: "Old and plain" });
  await createMission(session, "long");
  for (const from of [1, 701, 1401]) {
    await record(
      session,
      "long",
      ...Array.from({ length: 700 }, (_, n) => observe("stage", "draft", { at: from + n })),
    );
  }
  const beforeFlood = new Date().toISOString();
  await withWorkspace({ workspace }, ({ store }) =>
    store.write(async (tx) => {
      const content = {
        summary: "Flood",
        details: ".".repeat(10_000),
        discovery_type: "note",
        tags: [],
        status: "open",
      };
      for (let count = 0; count < 900; count++) await storeNote(tx, { uuid: agent.uuid, name: "writer" }, content);
    }));

  await using browser = await launchChromium();
  const whole = await reportOf("--workspace", workspace);
  await using reader = await readerOf(browser, whole.path);
  const notice = new RegExp(`Left out: the oldest ${902 - whole.included.notes} notes.*--until`);
  for (const view of ["overview", "knowledge", "search?q=old"]) {
    await reader.go(view);
    assert.match(await reader.text(".notice"), notice);
  }
  assert.deepEqual(await reader.titles(), ["Old and critical"]);
  await reader.go("work/long");
  assert.match(await reader.text(), /Left out: 101 earlier entries.*--mission ID.*tick 101\s/s);

  await using older = await readerOf(browser, (await reportOf("--workspace", workspace, "--until", beforeFlood)).path);
  await older.go("knowledge");
  assert.match(await older.text(".notice"), /part of the record, chosen with --until/);
  assert.deepEqual(await older.titles(), ["Old and critical", "Old and plain"]);

  await using one = await readerOf(browser, (await reportOf("--workspace", workspace, "--mission", "long")).path);
  await one.go("work/long");
  assert.match(await one.text(".story"), /added it.*tick 1\s/s);
  assert.doesNotMatch(await one.text(), /Left out|\b1970\b/);
});
