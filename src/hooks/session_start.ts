import { isoTime } from "../platform/clock.ts";
import type { Transaction } from "../store/store.ts";
import { appendAgentEvent, peekAgent } from "../workflows/agents/agent_stream.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { findUnfinishedWork } from "../workflows/attention/unfinished_work.ts";
import { type HookContext, sessionOf } from "./context.ts";
import type { Answer, HookEvent } from "./events.ts";
import { asLines, verdictWarning } from "./wording.ts";

const LISTED_BEGINS = 10;

async function openBegins(tx: Transaction): Promise<string[]> {
  const begins = (await findUnfinishedWork(tx)).filter(({ kind }) => kind === "open_begin");
  if (begins.length === 0) return [];
  const lines = [`Open begins (${begins.length}); call snapshot before you act on one of these missions:`];
  for (const { id, owner, since } of begins.slice(0, LISTED_BEGINS)) {
    const worker = await peekAgent(tx, owner);
    const by = worker ? `${JSON.stringify(worker.state.name)} (${owner})` : "an anonymous caller";
    lines.push(`- ${JSON.stringify(id)}, begun by ${by} at ${isoTime(since)}`);
  }
  return lines;
}

/** A session or a subagent starts, resumes, or goes on after compaction. */
export function sessionStart(event: HookEvent, context: HookContext): Promise<Answer> {
  return context.store.write(async (tx) => {
    const { agent: before } = await sessionAgent(tx, sessionOf(event, context));
    const agent = await appendAgentEvent(tx, before, { kind: "presence", presence: "active", hooked: true });
    const greeting = "packr knows this session: its tools need no onboarding and no ID.";
    return { context: asLines(greeting, ...await openBegins(tx), verdictWarning(agent, context.setup)) };
  });
}
