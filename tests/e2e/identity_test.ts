import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { tokenFor } from "../../src/domain/agents/tokens.ts";
import { agentOn } from "../support/governance.ts";
import { openWorkspace, refusal, scratch } from "../support/program.ts";

const UPDATE = { response_text: "Worked", unknown_key: 1 };

Deno.test("an identity survives a restart, by each of its proofs", async () => {
  const workspace = scratch();
  const first = await openWorkspace(workspace);
  await refusal(first, "process_agent_update", UPDATE, "IDENTITY_REQUIRED");
  await refusal(first, "onboard", {}, "INVALID_ARGUMENTS");
  assert.equal((await first.call("identity")).identity_status, "unbound");
  const { uuid, client_session_id, continuity_token, is_new } = await agentOn(first, "ada");
  assert(is_new);
  assert.deepEqual((await first.call("process_agent_update", UPDATE)).ignored_arguments, ["unknown_key"]);
  await first.kill();

  await using session = await openWorkspace(workspace);
  const resolved = async (tool, args) => {
    const result = await session.call(tool, args);
    assert.equal(result.uuid, uuid);
    return `${result.session_resolution_source} ${result.identity_assurance}`;
  };
  assert.equal(await resolved("onboard", { name: "ada", model_type: "test" }), "fingerprint weak");
  const weak = await session.call("onboard");
  assert(weak.client_session_id !== client_session_id && /force_new/.test(weak.next_action));
  assert.equal(await resolved("identity", { continuity_token: weak.continuity_token }), "continuity_token weak");
  assert.equal(await resolved("identity", { client_session_id }), "client_session_id strong");
  assert.equal(await resolved("identity", { client_session_id, continuity_token }), "continuity_token strong");
  assert.equal(await resolved("identity"), "transport_session strong");
  const { evidence, continuity_token: renewed } = await session.call("get_governance_metrics", { continuity_token });
  assert.equal(evidence.check_ins, 1);
  assert.equal(await resolved("identity", { continuity_token: renewed }), "continuity_token strong");

  const database = new DatabaseSync(join(workspace, ".packr/journal.db"));
  const row = database.prepare("select * from sessions where id = ?").get(client_session_id);
  database.close();
  const issuedDaysAgo = (days) => tokenFor(row, Date.now() / 1000 - days * 86_400);
  await resolved("identity", { continuity_token: issuedDaysAgo(29) });
  const forged = [
    continuity_token.slice(0, -2),
    weak.continuity_token.replace("weak", "strong"),
    "x",
    issuedDaysAgo(31),
  ];
  for (const continuity_token of forged) {
    await refusal(session, "onboard", { name: "ada", client_session_id, continuity_token }, "IDENTITY_PROOF_INVALID");
  }
  await refusal(session, "health_check", { client_session_id: uuid }, "IDENTITY_PROOF_INVALID");
});

Deno.test("a shared connection needs proofs, keeps them apart, and sheds no pause", async () => {
  await using session = await openWorkspace();
  const [ada, bob] = [await agentOn(session, "ada"), await agentOn(session, "bob")];
  await refusal(session, "leave_note", { summary: "whose?" }, "IDENTITY_REQUIRED");
  await ada.loop();
  await ada.review();
  const child = await agentOn(session, "ada", { force_new: true });
  assert.deepEqual([child.verdict, child.parent_agent_id, child.is_new], ["pause", ada.uuid, true]);
  assert.equal((await agentOn(session, "helper", { parent_agent_id: ada.uuid })).verdict, "pause");
  assert.equal((await agentOn(session, "bob", { force_new: true })).verdict, "proceed");

  const seen = JSON.stringify([
    await bob.call("agent", { action: "list" }),
    await bob.call("agent", { action: "get", agent_id: ada.uuid }),
    await bob.call("detect_stuck_agents", { max_age_minutes: 0 }),
    await ada.call("export"),
  ]);
  assert(seen.includes(ada.uuid) && !seen.includes(ada.client_session_id) && !seen.includes(ada.continuity_token));

  const stuck = async (max_age_minutes) =>
    (await bob.call("detect_stuck_agents", { max_age_minutes })).stuck_agents.map(({ reason }) => reason);
  assert.deepEqual(await stuck(30), ["paused", "paused", "paused"]);
  assert.equal((await bob.call("detect_stuck_agents", { cursor: "2" })).stuck_agents.length, 2);
  await bob.call("agent", { action: "archive" });
  assert.deepEqual(await stuck(0), ["paused", "paused", "paused", "silent"]);
});
