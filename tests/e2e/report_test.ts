import assert from "node:assert/strict";
import { join } from "node:path";
import { agentOn } from "../support/governance.ts";
import { authorised, begin, createMission, delivery, observe, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, isWindows, newSite, open, openWorkspace, scratch } from "../support/program.ts";

const HOSTILE = `</style><script>alert(1)</script><img src=x onerror="alert(1)">\x1b[31m\u202e`;

async function reportOf(...where) {
  const result = await cliJson("report", "--out", join(scratch(), "report.html"), ...where);
  return { ...result, page: Deno.readTextFileSync(result.path) };
}

Deno.test("an empty workspace's report is private, says how to begin, and is never replaced", async () => {
  const workspace = scratch();
  const { path, page, counts } = await reportOf("--workspace", workspace);
  assert.deepEqual(counts, { attention: 0, missions: 0, agents: 0, operations: 0, notes: 0 });
  assert.match(page, /Nothing needs you.*No missions yet.*No agents yet.*No operations yet.*No notes yet/s);
  if (!isWindows) assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
  assertRefused(await cli("report", "--out", path, "--workspace", workspace), "OUTPUT_FILE_NOT_FRESH");
  assert.equal(Deno.readTextFileSync(path), page);
  assertRefused(await cli("report", "--out", `${path}2`, "--workspace", join(workspace, "no")), "WORKSPACE_NOT_FOUND");
});

Deno.test("a report leads with what needs attention, keeps hostile text as text, and shows no proof", async () => {
  const site = newSite();
  site.addInput("broken", "{}");
  const descriptor = await site.register();
  await using session = await open(descriptor);
  await using apart = await open(descriptor);
  const [worker, reader] = [await agentOn(session, "<i>worker"), await agentOn(apart, "reader")];
  await createMission(worker, "done", { objective: HOSTILE });
  await record(worker, "done", ...authorised(), ...delivery("first"));
  await record(reader, "done", observe("receipt", "accepted", { evidence: HOSTILE }));
  await createMission(worker, "unfinished");
  await record(worker, "unfinished", ...authorised(), begin("second"));
  await worker.call("leave_note", { summary: `${HOSTILE} ${worker.client_session_id} ${worker.continuity_token}` });
  await session.send("vibepackr.sdk.analyze", site.envelope("analysis-1", { input_id: "broken" }));
  await worker.loop();
  await worker.call("request_dialectic_review", { reason: HOSTILE });

  const { page, counts } = await reportOf("--registration", descriptor.registration);
  assert.deepEqual(counts, { attention: 3, missions: 2, agents: 2, operations: 1, notes: 1 });
  const sections = page.split("<section ").slice(1);
  assert.deepEqual(sections.map((one) => one.split('"')[1]), Object.keys(counts).with(-1, "knowledge"));
  const [attention, missions, agents, operations] = sections;
  assert.match(attention, new RegExp(`operator resume ${worker.uuid} --registration`));
  assert.match(missions, /unfinished.*>reconcile<.*done.*>complete<.*>independent<.*by <bdi>reader</s);
  assert.match(agents, /worker.*>pause<.*Stopped.*Review.*reader.*>proceed</s);
  assert.match(operations, /analysis-1/);

  assert.match(page, /Content-Security-Policy" content="default-src &#39;none&#39;/);
  assert.match(page, /&#60;script&#62;.*\\u001b\[31m\\u202e/);
  for (const raw of ["<script", "<img", "<i>", "\x1b", "\u202e"]) assert(!page.includes(raw), raw);
  for (const { client_session_id, continuity_token } of [worker, reader]) {
    assert(client_session_id && continuity_token);
    assert(!page.includes(client_session_id) && !page.includes(continuity_token));
  }
});

Deno.test("a long mission on its own clock shows its latest ticks, and says what was left out", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  await createMission(session, "long");
  for (let at = 1; at <= 35; at++) await record(session, "long", observe("stage", "draft", { at }));
  const { page } = await reportOf("--workspace", workspace);
  assert.match(page, /Left out: 5 earlier events.\s<code>journal export<.*tick 6<.*tick 35</s);
  assert.doesNotMatch(page, /tick 5<|1970-/);
});
