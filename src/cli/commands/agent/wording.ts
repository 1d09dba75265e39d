import type { AgentOverview } from "../../../workflows/verdicts/agent_overview.ts";
import { styled } from "../../output.ts";

export const AGENT_OPERAND = "AGENT is a name, or a UUID or its start.";

const SHORT_ID_CHARS = 8;
const VERDICT_TONES = { proceed: "good", guide: "warning", pause: "bad", reject: "bad" } as const;

export function shortId(uuid: string): string {
  return uuid.slice(0, SHORT_ID_CHARS);
}

/** The name is quoted, so that an agent's own text cannot pass for ours. */
export function agentLabel({ agent_id, name }: { agent_id: string; name: string }): string {
  return `${JSON.stringify(name)} (${agent_id})`;
}

export function statusText({ status, paused_by_person }: AgentOverview): string {
  return paused_by_person ? "paused by a person" : status;
}

export function verdictText({ verdict }: AgentOverview): string {
  return styled(VERDICT_TONES[verdict], verdict);
}
