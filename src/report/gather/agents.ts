import { calibrationOf } from "../../domain/governance/calibration.ts";
import type { ToolCall } from "../../domain/governance/evidence.ts";
import { eventRowsOf } from "../../store/rows.ts";
import { type Agent, type AgentEvent, agentStreams, loadAgent } from "../../workflows/agents/agent_stream.ts";
import { agentOverview } from "../../workflows/verdicts/agent_overview.ts";
import type { Entry, Item, Measures } from "../model.ts";
import { type Attempts, callsEntry, deedOf, VERDICT_TONES } from "./agent_story.ts";
import { asItStood, eachAsItStood } from "./past.ts";
import { inPlainWords } from "./plain_words.ts";
import { overlaps } from "./selection.ts";
import { CheckInSeries } from "./series.ts";
import { agentLink, type Candidate, factsOf, type Gathering, latestOf, type Source } from "./source.ts";

/** The story keeps to the times that were asked for. The charts and its latest words may be from before them. */
async function historyOf(
  gathering: Gathering,
  agent: Agent,
): Promise<Pick<Item, "story" | "said"> & { series: CheckInSeries }> {
  const self = agentLink(gathering, agent.id);
  const series = new CheckInSeries(agent.state.counts.check_ins);
  const story: Entry[] = [];
  const attempts: Attempts = new Map();
  let said = gathering.saidInWork.get(agent.id);
  // A call that went to the background has two events, and counts once, as it ended.
  const calls = new Map<string | number, ToolCall>();
  const closeCalls = (): void => {
    if (calls.size > 0) story.push(callsEntry(self, [...calls.values()]));
    calls.clear();
  };
  for await (const { position, body } of eventRowsOf(gathering.tx, agentStreams.name, agent.id)) {
    const event = JSON.parse(body) as AgentEvent;
    if (event.at > (gathering.pastEnd ?? Infinity)) break;
    series.add(event);
    if (event.kind === "attempt_began" || event.kind === "attempt_ended") attempts.set(event.attempt, event.mission);
    // The text of a hook's check-in is ours: what an agent says at a stop is not stored.
    const text = event.kind === "check_in"
      ? !event.by_hook && event.response_text
      : event.kind === "trial" && event.reflection;
    if (text && event.at >= (said?.at ?? 0)) said = { at: event.at, text };
    if (!overlaps(gathering.selection, event.at)) continue;
    if (event.kind === "tool_call") {
      calls.set(event.call_id ?? position, event.step);
      continue;
    }
    const deed = deedOf(gathering, event, attempts);
    if (!deed) continue;
    closeCalls();
    story.push({ ...deed, at: event.at, who: deed.who ?? self });
  }
  closeCalls();
  return { story, series, said };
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
  const agent = await asItStood(gathering, agentStreams, await loadAgent(gathering.tx, id));
  const { halt, conditions, place, last_seen_at, counts } = agent.state;
  const overview = agentOverview(agent, gathering.setup);
  const { name, status, verdict, reasons, model_type, host, parent_agent_id: parent, paused_by_person } = overview;
  const { story, series, said } = await historyOf(gathering, agent);
  const remark = paused_by_person ? " by a person" : verdict === "guide" && ", with guidance";
  return {
    id,
    title: name,
    state: status + (remark || ""),
    tone: halt || verdict === "guide" ? VERDICT_TONES[verdict] : "neutral",
    at: last_seen_at,
    project: place?.project,
    labels: host ? [host] : undefined,
    said,
    facts: factsOf({
      "Why": reasons.map(inPlainWords),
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
  for await (const { id, state } of eachAsItStood(gathering, agentStreams)) {
    gathering.names.set(id, state.name);
    candidates.push({
      id,
      isOpen: state.halt !== undefined,
      first: state.created_at,
      last: state.last_seen_at,
      project: state.place?.project,
    });
  }
  return { candidates, describe: (id) => describeAgent(gathering, id) };
}
