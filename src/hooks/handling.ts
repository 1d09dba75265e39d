import { policyOf } from "../config/policy.ts";
import type { Setup } from "../config/setup.ts";
import type { Alias } from "../domain/agents/aliases.ts";
import { credentialOf } from "../domain/agents/stored_credentials.ts";
import { isOnTrial } from "../domain/governance/recovery.ts";
import { toolCallOf } from "../domain/governance/reported_calls.ts";
import { isoTime } from "../platform/clock.ts";
import { clip } from "../platform/text.ts";
import type { Store, Transaction } from "../store/store.ts";
import {
  type Agent,
  appendAgentEvent,
  findAgentByAlias,
  peekAgent,
  recordEvidence,
} from "../workflows/agents/agent_stream.ts";
import { createAgent } from "../workflows/agents/create_agent.ts";
import { checkIn } from "../workflows/verdicts/check_in.ts";
import { standingOf } from "../workflows/verdicts/standing.ts";
import type { Answer, EndedCall, HookEvent } from "./events.ts";

const REMIND_AFTER_CALLS = 5;
const REMIND_AFTER_SECONDS = 600;
const LISTED_BEGINS = 10;

export interface HookContext {
  store: Store;
  setup: Setup;
  host: string;
  enforce: boolean;
}

function aliasOf({ session, subagent }: HookEvent, host: string): Alias {
  return ["host", host, session, subagent ?? ""];
}

/** Any event may be a session's first: hooks can be installed mid-session. */
async function agentOfSession(
  tx: Transaction,
  event: HookEvent,
  host: string,
): Promise<{ agent: Agent; isNew: boolean }> {
  const known = await findAgentByAlias(tx, aliasOf(event, host));
  if (known) return { agent: known, isNew: false };
  const parent = event.subagent ? (await agentOfSession(tx, { ...event, subagent: undefined }, host)).agent : undefined;
  const name = parent
    ? `${clip(event.subagentType ?? "subagent", 60)} of ${parent.state.name}`
    : `${host} ${event.session.slice(-8).toWellFormed()}`;
  return {
    agent: await createAgent(tx, { name, model_type: event.model ?? host }, aliasOf(event, host), parent),
    isNew: true,
  };
}

function verdictWarning(agent: Agent, setup: Setup): string | undefined {
  const { verdict, reasons, guidance, next_action } = standingOf(agent, setup);
  return verdict === "proceed"
    ? undefined
    : [`packr verdict: ${verdict}.`, ...reasons, guidance, next_action].join(" ");
}

async function greeting(tx: Transaction, agent: Agent): Promise<string> {
  const { id } = await credentialOf(tx, agent.id, "strong");
  // Only a session's start needs the code of missions and operations.
  const { findUnfinishedWork } = await import("../workflows/attention/unfinished_work.ts");
  const begins = (await findUnfinishedWork(tx)).filter(({ kind }) => kind === "open_begin");
  const lines = [
    `Call packr's onboard tool with client_session_id "${id}", and pass that ID in your later packr calls.`,
  ];
  if (begins.length > 0) {
    lines.push(`Open begins (${begins.length}); call snapshot before you act on one of these missions:`);
  }
  for (const { id, owner, since } of begins.slice(0, LISTED_BEGINS)) {
    const worker = await peekAgent(tx, owner);
    const by = worker ? `${JSON.stringify(worker.state.name)} (${owner})` : "an anonymous caller";
    lines.push(`- ${JSON.stringify(id)}, begun by ${by} at ${isoTime(since)}`);
  }
  return lines.join("\n");
}

function joined(...texts: (string | false | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

async function onStart(tx: Transaction, event: HookEvent, context: HookContext): Promise<Answer> {
  const { agent: before } = await agentOfSession(tx, event, context.host);
  const agent = await appendAgentEvent(tx, before, { kind: "presence", presence: "active", hooked: true });
  return { context: joined(await greeting(tx, agent), verdictWarning(agent, context.setup)) };
}

async function onBeforeTool(tx: Transaction, event: HookEvent, { host, setup }: HookContext): Promise<Answer> {
  const agent = await findAgentByAlias(tx, aliasOf(event, host)) ??
    await findAgentByAlias(tx, aliasOf({ ...event, subagent: undefined }, host));
  return agent?.state.halt && !isOnTrial(agent.state.halt) ? { denial: verdictWarning(agent, setup) } : {};
}

async function onAfterTool(tx: Transaction, event: HookEvent, context: HookContext): Promise<Answer> {
  const { host, setup } = context;
  const [{ agent: before, isNew }, at] = [await agentOfSession(tx, event, host), await tx.now()];
  const { tool: name, outcome, input: call = null, output: result = null } = event.ended.at(-1) as EndedCall;
  const ok = outcome !== "failed";
  const reported = {
    tool: name,
    is_bad: !ok,
    call_digest: JSON.stringify(call),
    result_digest: JSON.stringify(result),
  };
  const step = { ...toolCallOf(reported, at), witnessed: !ok || undefined };
  const { turn } = before.state;
  const due = turn.tool_calls + 1 >= REMIND_AFTER_CALLS || at - turn.since >= REMIND_AFTER_SECONDS;
  const reminded = due && !turn.reminded || undefined;
  const agent = await recordEvidence(
    tx,
    before,
    { kind: "tool_call", at, step, reminded },
    policyOf(setup.settings.policy),
  );
  const changed = isNew || standingOf(before, setup).verdict !== standingOf(agent, setup).verdict;
  return {
    context: joined(
      isNew && await greeting(tx, agent),
      changed && verdictWarning(agent, setup),
      reminded && "Check in with packr's process_agent_update: what you did, and your honest confidence.",
    ),
  };
}

async function onStop(tx: Transaction, event: HookEvent, { host, setup }: HookContext): Promise<Answer> {
  // The model's last message may quote a tool's output, so it is not stored.
  const update = { response_text: "End of turn" };
  const { agent } = await checkIn(
    tx,
    (await agentOfSession(tx, event, host)).agent,
    update,
    policyOf(setup.settings.policy),
  );
  return { message: verdictWarning(agent, setup) };
}

async function onEnd(tx: Transaction, event: HookEvent, { host }: HookContext): Promise<Answer> {
  const agent = await findAgentByAlias(tx, aliasOf(event, host));
  if (agent) await appendAgentEvent(tx, agent, { kind: "presence", presence: "idle" });
  return {};
}

/** An event that changes nothing does not open the store. */
export async function handle(event: HookEvent, context: HookContext): Promise<Answer> {
  const { store, enforce } = context;
  const { moment, call, ended } = event;
  if (moment === "before_tool") {
    return enforce && (call?.kind === "shell" || call?.kind === "edit")
      ? await store.read((tx) => onBeforeTool(tx, event, context))
      : {};
  }
  if (
    (moment === "after_tool" && ended.every(({ mcp }) => mcp?.server.includes("packr"))) ||
    (moment === "stop" && event.stoppedBefore)
  ) return {};
  const handler = { start: onStart, after_tool: onAfterTool, stop: onStop, end: onEnd }[moment];
  return await store.write((tx) => handler(tx, event, context));
}
