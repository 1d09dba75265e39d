import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { agentOn } from "../support/governance.ts";
import { allEvents, authorised, batch, begin, createMission, end, observe, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, launch, open, refusal, scratch } from "../support/program.ts";

export const SECRET = 'zq7leaked"Key\\41xw';

export function textFile(content) {
  const path = join(scratch(), "leak.txt");
  Deno.writeFileSync(path, Buffer.from(content));
  return path;
}

/** Puts the secret in IDs, labels, texts, quoted JSON, a name, a note's history, and a copy that is cut short. */
export async function leakEverywhere(session) {
  const agent = await agentOn(session, `worker ${SECRET}`);
  const id = `deploy-${SECRET}`;
  await createMission(agent, id, { objective: `Use ${SECRET}` });
  const cutShort = `${"x".repeat(1000 - `Mission ${id}: `.length - 12)}${SECRET}`;
  const work = [
    begin(SECRET),
    observe("stage", "published", { evidence: JSON.stringify({ key: SECRET }) }),
    end(SECRET),
  ];
  await record(agent, id, ...authorised(), ...work, observe("receipt", "accepted", { evidence: cutShort }));
  const { discovery_id } = await agent.call("leave_note", { summary: `The walrus key is ${SECRET}`, tags: [SECRET] });
  await agent.checkIn({ response_text: `Tried ${SECRET}` });
  return { agent, discovery_id };
}

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function redactionSuite(test, newWorkspace) {
  test("a redacted text is gone from a running server's record, which still verifies and means the same", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const [clean, dirty, checkpoint] = ["clean.db", "dirty.db", "checkpoint"].map((name) => join(scratch(), name));
    await createMission(session, "untouched");
    await cliJson("journal", "backup", "--out", clean, ...where);
    const { agent } = await leakEverywhere(session);
    await cliJson("journal", "backup", "--out", dirty, ...where);
    await cliJson("journal", "checkpoint", "--out", checkpoint, ...where);
    const found = async (query) => (await agent.call("search_knowledge_graph", { query })).count;
    assert.equal(await found("zq7leaked"), 1);

    // As PowerShell's `>` saves it.
    const file = textFile(Buffer.from(`\ufeff${SECRET}\r\n`, "utf16le"));
    const redacted = await cliJson("journal", "redact", "--text-file", file, "--note", `Not ${SECRET}`, ...where);
    assert.deepEqual([redacted.marker, redacted.backups], ["[redacted 1]", [dirty]]);
    assert.doesNotMatch((await cli("journal", "export", ...where)).stdout, /zq7leak/);
    assert.deepEqual([await found("zq7leaked"), await found("walrus")], [0, 1]);
    const mission_id = "deploy-[redacted 1]";
    assert.equal((await session.call("snapshot", { mission_id })).decision, "complete");

    // A second redaction of the same events, and later work on them.
    await record(agent, mission_id, observe("receipt", "needs-work"));
    await cliJson("journal", "redact", "--text-file", textFile("deploy-[redacted 1]"), ...where);
    assert.equal((await session.call("snapshot", { mission_id: "[redacted 2]" })).decision, "repair");
    const verified = await cliJson("journal", "verify", "--against", checkpoint, ...where);
    assert.deepEqual([verified.ok, verified.redactions], [true, 2]);
    assert.equal((await cliJson("journal", "redact", "--text-file", file, ...where)).events, 0);
  });

  test("the record's own words cannot be redacted, and a redacted proof stops working", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    await createMission(agent, "m");
    await record(agent, "m", ...authorised(), begin("b"), end("b"));
    const before = (await cli("journal", "export", ...where)).stdout;
    for (const text of ["short", "needs-work", "attempt_began", "ancestors", agent.uuid]) {
      assertRefused(await cli("journal", "redact", "--text-file", textFile(text), ...where), "INVALID_ARGUMENTS");
    }
    assert.equal((await cli("journal", "export", ...where)).stdout, before);
    await cliJson("journal", "redact", "--text-file", textFile(agent.continuity_token), ...where);
    await refusal(agent, "get_governance_metrics", {}, "IDENTITY_PROOF_INVALID");
  });

  test("only a real proof is withheld, and a token of a known shape is masked, and its writer told", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    const names = `logs/session-20261231162810123.log session-${"5d41402abc4b2a76".repeat(2)} sk-learn-upgrade-2`;
    const token = `ghp_${"g1H2".repeat(9)}`;
    const started = await agent.call("task", { action: "start", title: `Rotate ${token}`, details: names });
    assert.match(started.masked, /^A secret in title was masked/);
    assert.equal((await agent.call("task", { action: "note", text: names })).masked, undefined);
    await agent.call("task", { action: "note", text: `logs/${agent.client_session_id.slice(0, 28)}.log` });
    assert.match((await agent.call("leave_note", { summary: `Use ${token}` })).masked, /in summary/);
    const added = await cli("mission", "add", "Another", "--details", `With ${token}.`, ...where);
    assert.match(added.stderr, /A secret in --details was masked/);

    const { story } = await cliJson("mission", "show", started.mission_id, ...where);
    const texts = [`Rotate [redacted]\n${names}`, names, "logs/[proof withheld].log"];
    assert.deepEqual(story.flatMap(({ text }) => text ?? []), texts);
    assert.doesNotMatch((await cli("journal", "export", ...where)).stdout, /g1H2g1H2/i);
  });

  test("a proof is refused as a name, and a name that only looks like one is kept", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    const [proof, lookalike] = [agent.client_session_id, `session-${"5d41402abc4b2a76".repeat(2)}`];
    await createMission(agent, lookalike);
    const calls = [
      ["task", { action: "add", title: "Named badly", mission_id: `work-${proof}` }],
      ["record", await batch(agent, lookalike, observe("stage", "draft", { id: `${proof}-1` }))],
      ["record", await batch(agent, lookalike, observe("stage", "draft", { source: proof.slice(0, 30) }))],
      ["process_agent_update", { response_text: "Done", update_id: proof }],
    ];
    for (const [tool, args] of calls) {
      assert.match((await refusal(agent, tool, args, "INVALID_ARGUMENTS")).message, /holds a proof/);
    }
    assert(!(await cli("journal", "export", ...where)).stdout.includes(proof.slice(0, 30)));

    // Work that has such a name already can still be reached.
    await cliJson("mission", "add", "Named badly", "--id", proof, ...where);
    assert.equal((await agent.call("task", { action: "start", mission_id: proof })).mission_id, proof);
  });

  test("a proof that an agent pastes into a text is not stored", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    const pasted = `I am ${agent.client_session_id} with ${agent.continuity_token} here`;
    await createMission(agent, "m", { objective: pasted });
    await record(agent, "m", observe("stage", "draft", { evidence: pasted }));
    await agent.call("leave_note", { summary: pasted, tags: [agent.client_session_id] });
    await agent.checkIn({ response_text: pasted });
    const [{ evidence, recorded_by }] = await allEvents(session, "m");
    assert.deepEqual([evidence, recorded_by], ["I am [proof withheld] with [proof withheld] here", agent.uuid]);
    assert.doesNotMatch((await cli("journal", "export", ...where)).stdout, /session-|\.strong\./);
  });
}
