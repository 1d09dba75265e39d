import { calibrationOf } from "../../domain/governance/calibration.ts";
import type { ToolCall } from "../../domain/governance/evidence.ts";
import { eventRowsOf } from "../../store/rows.ts";
import { eachStream } from "../../store/streams.ts";
import { type Agent, type AgentEvent, agentStreams, loadAgent } from "../../workflows/agents/agent_stream.ts";
import { agentOverview } from "../../workflows/verdicts/agent_overview.ts";
import type { Entry, Item, Measures } from "../model.ts";
import { callsEntry, deedOf, VERDICT_TONES } from "./agent_story.ts";
import { overlaps } from "./selection.ts";
import { CheckInSeries } from "./series.ts";
import { agentLink, type Candidate, factsOf, type Gathering, latestOf, type Source } from "./source.ts";

/** The story keeps to the times that were asked for. The charts are of the agent's whole life. */
async function historyOf(gathering: Gathering, agent: Agent): Promise<{ story: Entry[]; series: CheckInSeries }> {
  const self = agentLink(gathering, agent.id);
  const series = new CheckInSeries(agent.state.counts.check_ins);
  const story: Entry[] = [];
  // A call that went to the background has two events, and counts once, as it ended.
  const calls = new Map<string | number, ToolCall>();
  const closeCalls = (): void => {
    if (calls.size > 0) story.push(callsEntry(self, [...calls.values()]));
    calls.clear();
  };
  for await (const { position, body } of eventRowsOf(gathering.tx, agentStreams.name, agent.id)) {
    const event = JSON.parse(body) as AgentEvent;
    series.add(event);
    if (!overlaps(gathering.selection, event.at)) continue;
    if (event.kind === "tool_call") {
      calls.set(event.call_id ?? position, event.step);
      continue;
    }
    const deed = deedOf(gathering, event);
    if (!deed) continue;
    closeCalls();
    story.push({ ...deed, at: event.at, who: deed.who ?? self });
  }
  closeCalls();
  return { story, series };
}

function calibrationRows({ state }: Agent): Measures["calibration"] {
  return calibrationOf(state.calibration).bins.filter(({ count }) => count > 0)
    .map(({ count, mean_confidence, accuracy }) => ({
      count,
      confidence: mean_confidence ?? 0,
      accuracy: accuracy ?? 0,
    }));
}

async function describeAgent(gathering: Gathering, id: string): Promise<Item> {
  const agent = await loadAgent(gathering.tx, id);
  const { halt, conditions, place, last_seen_at, counts } = agent.state;
  const overview = agentOverview(agent, gathering.setup);
  const { name, status, verdict, reasons, model_type, host, parent_agent_id: parent, paused_by_person } = overview;
  const { story, series } = await historyOf(gathering, agent);
  const remark = paused_by_person ? " by a person" : verdict === "guide" && ", with guidance";
  return {
    id,
    title: name,
    state: status + (remark || ""),
    tone: halt || verdict === "guide" ? VERDICT_TONES[verdict] : "neutral",
    at: last_seen_at,
    project: place?.project,
    labels: host ? [host] : undefined,
    facts: factsOf({
      "Verdict": verdict,
      "Why": reasons,
      "Conditions": conditions,
      "Model": model_type,
      "Started by": parent && agentLink(gathering, parent),
      "On record": `check-ins: ${counts.check_ins}, tool calls: ${counts.tool_calls}, outcomes: ${counts.outcomes}`,
    }),
    ...latestOf(story),
    measures: { series: series.buckets, calibration: calibrationRows(agent) },
  };
}

/** It also fills in `gathering.names`, which the other sources need. */
export async function agentSource(gathering: Gathering): Promise<Source> {
  const candidates: Candidate[] = [];
  for await (const { id, state } of eachStream(gathering.tx, agentStreams)) {
    gathering.names.set(id, state.name);
    candidates.push({ id, first: state.created_at, last: state.last_seen_at, project: state.place?.project });
  }
  return { candidates, describe: (id) => describeAgent(gathering, id) };
}
