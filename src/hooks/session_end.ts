// A session or a subagent ends. Its agent is marked idle, so that it is not reported as stuck.
import type { Answer } from "../hosts/event.ts";
import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import { Recording } from "../workflows/sessions/recording.ts";
import { answerOrBusy, commitRecording, gatherEndings } from "./after_tool.ts";
import type { EventContext } from "./context.ts";

export async function sessionEnd(context: EventContext): Promise<Answer> {
  const endings = await gatherEndings(context);
  const { runs, ends } = endings.seen;
  const isKnown = runs.length + ends.length > 0 ||
    await context.transact("read", (tx) => findSessionAgent(tx, context.hostSession));
  if (!isKnown) return {};
  const { busy } = await commitRecording(
    context,
    new Recording(context.workspace, endings.seen),
    (tx, { agent }) => appendAgentEvent(tx, agent, { kind: "presence", presence: "idle" }),
  );
  return answerOrBusy({}, busy);
}
