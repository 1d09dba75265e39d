import { haltStatus } from "../../domain/governance/verdict.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Agent } from "./agent_stream.ts";

export interface AgentSummary {
  uuid: string;
  name: string;
  model_type: string;
  parent_agent_id?: string;
  host?: string;
  status: "active" | "idle" | "archived" | "paused" | "rejected";
  created_at: string;
  last_seen_at: string;
  check_ins: number;
}

export function agentSummary({ id, state }: Agent): AgentSummary {
  const { name, model_type, halt, presence } = state;
  return {
    uuid: id,
    name,
    model_type,
    parent_agent_id: state.ancestors[0],
    host: state.host,
    status: halt ? haltStatus(halt) : presence,
    created_at: isoTime(state.created_at),
    last_seen_at: isoTime(state.last_seen_at),
    check_ins: state.counts.check_ins,
  };
}
