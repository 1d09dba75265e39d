import { isoTime } from "../platform/clock.ts";
import { clip } from "../platform/text.ts";
import { policyOf } from "../config/policy.ts";
import type { Setup } from "../config/setup.ts";
import type { Store, Transaction } from "../store/store.ts";
import { type Agent, judge, note, peekAgent } from "../workflows/agents/agent_stream.ts";
import type { FindUnfinished } from "../workflows/attention/unfinished_types.ts";
import { type Alias, createAgent, findByAlias } from "../workflows/agents/create_agent.ts";
import { sessionOf } from "../domain/agents/credentials.ts";
import { isOnTrial } from "../domain/governance/recovery.ts";
import { checkIn, stepOf } from "../workflows/verdicts/check_in.ts";
import { standingOf } from "../workflows/verdicts/standing.ts";
import type { Answer, HookEvent } from "./events.ts";

const REMIND_AFTER_CALLS = 5;
const REMIND_AFTER_SECONDS = 600;
const LISTED_BEGINS = 10;

export interface HookContext {
  store: Store;
  setup: Setup;
  host: string;
  enforce: boolean;
  findUnfinished: FindUnfinished;
}

function aliasOf({ session, subagent }: HookEvent, host: string): Alias {
  return ["host", host, session, subagent ?? ""];
}

/** Any event may be a session's first: hooks can be installed mid-session. */
async function bound(tx: Transaction, event: HookEvent, host: string): Promise<{ agent: Agent; isNew: boolean }> {
  const known = await findByAlias(tx, aliasOf(event, host));
  if (known) return { agent: known, isNew: false };
  const parent = event.subagent ? (await bound(tx, { ...event, subagent: undefined }, host)).agent : undefined;
  const name = parent
    ? `${clip(event.subagentType ?? "subagent", 60)} of ${parent.state.name}`
    : `${host} ${event.session.slice(-8).toWellFormed()}`;
  return {
    agent: await createAgent(tx, { name, model_type: event.model ?? host }, aliasOf(event, host), parent),
    isNew: true,
  };
}

function warning(agent: Agent, setup: Setup): string | undefined {
  const { verdict, reasons, guidance, next_action } = standingOf(agent, setup);
  return verdict === "proceed"
    ? undefined
    : [`packr verdict: ${verdict}.`, ...reasons, guidance, next_action].join(" ");
}

async function greeting(tx: Transaction, agent: Agent, { findUnfinished }: HookContext): Promise<string> {
  const { id } = await sessionOf(tx, agent.id, "strong");
  const begins = (await findUnfinished(tx)).filter(({ kind }) => kind === "open_begin");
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

async function started(tx: Transaction, event: HookEvent, context: HookContext): Promise<Answer> {
  const { agent: before } = await bound(tx, event, context.host);
  const agent = await note(tx, before, { kind: "presence", presence: "active", hooked: true });
  return { context: joined(await greeting(tx, agent, context), warning(agent, context.setup)) };
}

async function denied(tx: Transaction, event: HookEvent, { host, setup }: HookContext): Promise<Answer> {
  const agent = await findByAlias(tx, aliasOf(event, host)) ??
    await findByAlias(tx, aliasOf({ ...event, subagent: undefined }, host));
  return agent?.state.halt && !isOnTrial(agent.state.halt) ? { denial: warning(agent, setup) } : {};
}

async function toolCalled(tx: Transaction, event: HookEvent, context: HookContext): Promise<Answer> {
  const { host, setup } = context;
  const [{ agent: before, isNew }, at] = [await bound(tx, event, host), await tx.now()];
  const { name, ok, call = null, result = null } = event.tool;
  const reported = {
    tool: name,
    is_bad: !ok,
    call_digest: JSON.stringify(call),
    result_digest: JSON.stringify(result),
  };
  const step = { ...stepOf(reported, at), witnessed: !ok || undefined };
  const { turn } = before.state;
  const due = turn.tool_calls + 1 >= REMIND_AFTER_CALLS || at - turn.since >= REMIND_AFTER_SECONDS;
  const reminded = due && !turn.reminded || undefined;
  const agent = await judge(tx, before, { kind: "tool_call", at, step, reminded }, policyOf(setup.settings.policy));
  const changed = isNew || standingOf(before, setup).verdict !== standingOf(agent, setup).verdict;
  return {
    context: joined(
      isNew && await greeting(tx, agent, context),
      changed && warning(agent, setup),
      reminded && "Check in with packr's process_agent_update: what you did, and your honest confidence.",
    ),
  };
}

async function stopped(tx: Transaction, event: HookEvent, { host, setup }: HookContext): Promise<Answer> {
  // The model's last message may quote a tool's output, so it is not stored.
  const update = { response_text: "End of turn" };
  const { agent } = await checkIn(tx, (await bound(tx, event, host)).agent, update, policyOf(setup.settings.policy));
  return { message: warning(agent, setup) };
}

async function ended(tx: Transaction, event: HookEvent, { host }: HookContext): Promise<Answer> {
  const agent = await findByAlias(tx, aliasOf(event, host));
  if (agent) await note(tx, agent, { kind: "presence", presence: "idle" });
  return {};
}

/** An event that changes nothing does not open the store. */
export async function handle(event: HookEvent, context: HookContext): Promise<Answer> {
  const { store, enforce } = context;
  const { moment, tool } = event;
  if (moment === "before_tool") return enforce && tool.acts ? await store.read((tx) => denied(tx, event, context)) : {};
  if ((moment === "after_tool" && tool.ours) || (moment === "stop" && event.stoppedBefore)) return {};
  const handler = { start: started, after_tool: toolCalled, stop: stopped, end: ended }[moment];
  return await store.write((tx) => handler(tx, event, context));
}
