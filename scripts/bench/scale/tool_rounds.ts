// Every tool and action, in an order in which each is really carried out.
import { randomUUID } from "node:crypto";
import type { Snapshot } from "../../../src/domain/missions/snapshot.ts";
import type { JsonObject } from "../../../src/platform/json.ts";
import { appendAgentEvent, loadAgent } from "../../../src/workflows/agents/agent_stream.ts";
import { grantCode } from "../../../src/workflows/recovery/operator.ts";
import { connect } from "../../driver/client.ts";
import { completeMission, TEMPLATE } from "../../driver/missions.ts";
import { PROJECTS } from "../seeded_tasks.ts";
import { SEEN } from "../workload.ts";
import { LONG_MISSION } from "./seed.ts";
import type { Subject } from "./subject.ts";

const [project] = PROJECTS;

/** These add nothing, so they are timed first, while the small record is still small. */
export async function readingRound(on: Subject): Promise<void> {
  const { veteran } = on;
  await on.call("template", TEMPLATE);
  await on.call("snapshot", { mission_id: LONG_MISSION });
  await on.call("missions");
  await on.call("missions", { mission_id: LONG_MISSION, cursor: "2000" }, "a page of events");
  await on.call("task", { action: "list", project, ...veteran });
  for (const tool of ["identity", "get_governance_metrics", "export", "health_check"]) await on.call(tool, veteran);
  await on.call("calibration", { action: "check", ...veteran });
  await on.call("self_recovery", { action: "check", ...veteran });
  await on.call("agent", { action: "list" });
  await on.call("agent", { action: "get", ...veteran });
  const { next_cursor } = await on.call("detect_stuck_agents");
  await on.call("detect_stuck_agents", { cursor: next_cursor }, "the second page if there is one");
  await on.call("search_knowledge_graph", { query: "mentions ticket0x17" });
  await on.call("search_knowledge_graph", { query: "build mentions" }, "words of every note");
  await on.call("knowledge", { action: "search", query: "ticket0x17" });
  await on.call("knowledge", { action: "list" });
  await on.call("call_model", { prompt: "Is this right?", ...veteran });
  await on.call("vibepackr.setup.status");
}

const ADAPTER_REQUESTS: Record<string, JsonObject> = {
  "sdk.analyze": { input_id: "small" },
  "integration_helper.discover": { input_id: "small" },
  "integration_helper.normalize": { input_id: "small" },
  "integration_helper.validate": { input_id: "small" },
  "integration_helper.prepare": { input_id: "small" },
  "integration_helper.status": { input_id: "small" },
  "gape.validate_snapshot": { input_id: "snapshot" },
  "gape.compare": { before_input_id: "snapshot", after_input_id: "snapshot" },
  "headless.health": {},
  "headless.status": {},
  "headless.work_list": { limit: 50 },
  "headless.work_show": { work_reference: LONG_MISSION },
};

export async function adapterRound(on: Subject): Promise<void> {
  for (const [name, request] of Object.entries(ADAPTER_REQUESTS)) {
    await on.call(`vibepackr.${name}`, on.site.envelope(randomUUID(), request));
  }
}

export async function knowledgeRound(on: Subject): Promise<void> {
  const { veteran } = on;
  const summary = (): string => `Build ${randomUUID()} is new`;
  await on.call("leave_note", { summary: summary(), ...veteran });
  const { discovery_id } = await on.call("knowledge", { action: "store", summary: summary(), ...veteran });
  await on.call("knowledge", { action: "update", discovery_id, status: "superseded", ...veteran });
  await on.call("knowledge", { action: "details", discovery_id });
  await on.call("knowledge", { action: "cleanup", ...veteran });
}

export async function missionRound(on: Subject): Promise<void> {
  const { session, veteran } = on;
  const { revision } = await session.call<Snapshot>("snapshot", { mission_id: LONG_MISSION });
  await on.call("record", { mission_id: LONG_MISSION, revision, events: [{ id: randomUUID(), ...SEEN }], ...veteran });
  const mission_id = randomUUID();
  await on.call("create", { mission_id, mission: await session.call("template", TEMPLATE) });
  await completeMission(session, mission_id);
  await on.call("lesson", { mission_id, context: "When publishing", checks: ["The bytes match"] });
}

export async function verdictRound(on: Subject): Promise<void> {
  const { veteran } = on;
  const recent_tool_results = [{ tool: "bash", is_bad: false, call_digest: randomUUID(), result_digest: "ok" }];
  const update = { response_text: "Edited a file and ran the tests.", confidence: 0.8, recent_tool_results };
  const { prediction_id } = await on.call("process_agent_update", { ...update, ...veteran });
  await on.call("outcome_event", { outcome_type: "test_passed", prediction_id, ...veteran });
  await on.call("calibration", { action: "update", confidence: 0.8, actual_correct: true, ...veteran });
}

export async function taskRound(on: Subject): Promise<void> {
  const task = (action: string, args: JsonObject): Promise<JsonObject> =>
    on.call("task", { action, ...on.veteran, ...args });
  await task("start", { project });
  await task("release", {});
  const { mission_id } = await task("add", { title: `Mend ${randomUUID()}`, reviewer: "self" });
  await on.call("task", { action: "start", mission_id, ...on.veteran }, "by ID");
  await task("note", { text: "Halfway there." });
  await task("finish", { summary: "It is mended." });
}

export async function pauseAgent({ store }: Subject, uuid: string): Promise<void> {
  const halted = { kind: "halted" as const, verdict: "pause" as const, reasons: ["It looped."], origin: uuid };
  await store.write(async (tx) => appendAgentEvent(tx, await loadAgent(tx, uuid), halted));
}

/** A new agent delivers a task, is paused, and is resumed in each of the ways that pass through a tool. */
async function recoveryRound(on: Subject, reviewing: (tool: string, args: JsonObject) => Promise<unknown>) {
  const name = randomUUID();
  const { uuid, client_session_id } = await on.call<{ uuid: string; client_session_id: string }>("onboard", { name });
  const proof = { client_session_id };
  await on.call("onboard", on.veteran, "resuming");

  const { mission_id } = await on.session.call("task", { action: "start", title: name, reviewer: "agent", ...proof });
  await on.session.call("task", { action: "finish", summary: "It is mended.", ...proof });
  const verdict = { action: "review", mission_id, accepted: true, text: "It is." };
  await on.timed("Tool task review", () => reviewing("task", verdict));

  await pauseAgent(on, uuid);
  const { session_id } = await on.call("request_dialectic_review", { reason: "It fails only here.", ...proof });
  await on.call("submit_thesis", { session_id, root_cause: "Haste", proposed_conditions: ["Read first."], ...proof });
  await on.timed("Tool submit_antithesis", () => reviewing("submit_antithesis", { session_id, reasoning: "Likely." }));
  await reviewing("submit_synthesis", { session_id, agrees: true });
  await on.call("submit_synthesis", { session_id, agrees: true, ...proof });

  await pauseAgent(on, uuid);
  const operator_code = await on.store.write(async (tx) => grantCode(tx, await loadAgent(tx, uuid)));
  await on.call("operator_resume_agent", { target_agent_id: uuid, reason: "It is mended.", operator_code, ...proof });

  await pauseAgent(on, uuid);
  await on.call("self_recovery", { reflection: "I did not read the failure.", ...proof });
  await on.call("agent", { action: "archive", ...proof });
}

/** The reviewer has a connection of its own, as it would not be independent on the worker's. */
export async function withReviewer(on: Subject): Promise<{ round(): Promise<void> } & AsyncDisposable> {
  const reviewer = await connect(on.launch);
  await reviewer.call("onboard", { name: "reviewer" });
  return { round: () => recoveryRound(on, reviewer.call), [Symbol.asyncDispose]: () => reviewer.client.close() };
}
