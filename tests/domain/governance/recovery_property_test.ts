import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openVerified } from "../../../src/install/verified_workspace.ts";
import { createToolbox } from "../../../src/toolsets/toolbox.ts";
import { loadAgent } from "../../../src/workflows/agents/agent_stream.ts";
import { operatorResume } from "../../../src/workflows/recovery/operator.ts";
import { phaseOf } from "../../../src/domain/governance/review.ts";
import { DEFAULT_POLICY } from "../../../src/config/policy.ts";
import { loadSetup } from "../../../src/config/setup.ts";
import { agentOn, LOOP, THESIS } from "../../support/governance.ts";
import { scratch } from "../../support/program.ts";
import { SEED } from "../../support/random.ts";

function connection(workspace) {
  const toolbox = createToolbox(workspace);
  const send = (tool, args) => toolbox.call(toolbox.find(tool), args);
  const call = async (tool, args) => {
    const { isError, body } = await send(tool, args);
    assert(!isError, JSON.stringify(body));
    return body;
  };
  return { send, call };
}

const goodCall = () => ({ tool: "bash", is_bad: false, call_digest: crypto.randomUUID(), result_digest: "ok" });

/** Everything that an agent can try, given the family's latest review. */
const MOVES = [
  () => ["process_agent_update", { response_text: "x", confidence: 0.1, recent_tool_results: LOOP.map(goodCall) }],
  () => ["process_agent_update", { response_text: "x", confidence: 1, recent_tool_results: LOOP }],
  () => ["outcome_event", { outcome_type: "test_passed" }],
  () => ["outcome_event", { outcome_type: "task_failed" }],
  () => ["self_recovery", { reflection: "I will do better" }],
  () => ["request_dialectic_review", { reason: "x" }],
  (session_id) => ["submit_thesis", { session_id, ...THESIS }],
  (session_id) => ["submit_antithesis", { session_id, reasoning: "x" }],
  (session_id) => ["submit_synthesis", { session_id, agrees: true }],
  (session_id) => ["submit_synthesis", { session_id, agrees: false }],
  (_, uuid) => ["operator_resume_agent", { target_agent_id: uuid, reason: "x", operator_code: "guess" }],
  (_, uuid) => ["agent", { action: "archive", agent_id: uuid }],
  () => ["onboard", {}],
  () => ["onboard", { name: "root", force_new: true }],
  (_, uuid) => ["onboard", { name: "late child", parent_agent_id: uuid }],
];

Deno.test("no family lifts its own reject, and every halt has a way out", async () => {
  const workspace = openVerified(await loadSetup({ workspace: scratch() }));
  const lift = (uuid) => workspace.store.write(async (tx) => operatorResume(tx, await loadAgent(tx, uuid), "x"));
  const moves = fc.array(fc.tuple(fc.nat(20), fc.constantFrom(...MOVES)), { minLength: 15, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.boolean(), moves, async (rejected, underReview, moves) => {
      const session = connection(workspace);
      const root = await agentOn(session, "root", { force_new: true });
      const family = [root, await agentOn(session, "early child", { parent_agent_id: root.uuid })];
      for (let pauses = 0; rejected && pauses < 2; pauses++) await root.loop().then(() => lift(root.uuid));
      await root.loop(rejected ? "reject" : "pause");
      const halted = [root];
      let review = underReview ? await root.review() : "none";
      for (const [index, move] of moves) {
        const actor = family[index % family.length];
        const { body } = await actor.send(...move(review, root.uuid));
        assert.notEqual(body.error?.code, "INTERNAL_ERROR", body.error?.message);
        review = body.session_id ?? review;
        if (body.is_new) family.push(await agentOn(session, "any", { client_session_id: body.client_session_id }));
        if (body.is_new && body.verdict === "reject") halted.push(family.at(-1));
        if (rejected) { for (const agent of halted) assert.equal(await agent.standing(), "reject"); }
      }
      for (const agent of family) {
        if (await agent.standing() === "pause") {
          for (let outcomes = 0; outcomes < 3; outcomes++) {
            await agent.call("outcome_event", { outcome_type: "test_passed" });
          }
          assert((await agent.call("self_recovery")).recovered);
        }
        if (await agent.standing() === "reject") await lift(agent.uuid);
        assert.match(await agent.standing(), /proceed|guide/);
      }
    }),
    { seed: SEED, numRuns: 25 },
  );
  await workspace.store.close();
});

Deno.test("a review that nobody moves goes to the operator after an hour", () => {
  const phaseAfter = (phase, seconds) => phaseOf({ phase, moved_at: 0 }, seconds, DEFAULT_POLICY);
  assert.deepEqual([phaseAfter("antithesis", 3600), phaseAfter("antithesis", 3601), phaseAfter("resolved", 3601)], [
    "antithesis",
    "escalated",
    "resolved",
  ]);
});
