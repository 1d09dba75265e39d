import type { Policy } from "../../config/policy.ts";
import type { Conduct } from "../../domain/governance/conduct.ts";
import type { HookedCall } from "../../domain/governance/events.ts";
import type { ToolCall } from "../../domain/governance/evidence.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { type Agent, agentStreams, recordEvidence } from "../agents/agent_stream.ts";

const REMIND_AFTER_CALLS = 5;
const REMIND_AFTER_SECONDS = 600;

/** A call that a hook saw, with only digests left of its arguments and output. The store gives it its time. */
export type DigestedCall = Omit<HookedCall, "step"> & { key: string; step: Omit<ToolCall, "at"> };

function isReminderDue({ turn }: Conduct, now: number): boolean {
  return !turn.reminded && (turn.tool_calls + 1 >= REMIND_AFTER_CALLS || now - turn.since >= REMIND_AFTER_SECONDS);
}

/** Records and judges each call that is not on record yet. `remind` says that it is time to ask for a check-in. */
export async function recordHookedCalls(
  tx: Transaction,
  before: Agent,
  calls: DigestedCall[],
  policy: Policy,
): Promise<{ agent: Agent; remind: boolean }> {
  if (calls.length === 0) return { agent: before, remind: false };
  const stored = await findEvents(tx, agentStreams, before.id, calls.map(({ key }) => key));
  const known = new Set(stored.map(({ event }) => (event as HookedCall).key));
  const at = await tx.now();
  let agent = before;
  for (const call of calls) {
    if (known.has(call.key)) continue;
    known.add(call.key);
    const reminded = isReminderDue(agent.state, at) || undefined;
    agent = await recordEvidence(tx, agent, { ...call, step: { ...call.step, at }, at, reminded }, policy);
  }
  return { agent, remind: agent.state.turn.reminded && !before.state.turn.reminded };
}
