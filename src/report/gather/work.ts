import { isOwnTime } from "../../domain/missions/clocks.ts";
import type { Verifier } from "../../domain/missions/events.ts";
import { explain } from "../../domain/missions/explanation.ts";
import { loadMission, type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import { countingReceipt, type MissionState, workerOf } from "../../domain/missions/state.ts";
import { withStanding, type Work } from "../../domain/missions/work_queries.ts";
import { lastingDecision, type Standing, standingOfWork } from "../../domain/missions/work_state.ts";
import type { Attention } from "../../workflows/attention/attention_item.ts";
import { overviewOf, standingInWords } from "../../workflows/missions/overview.ts";
import type { Item, Tone } from "../model.ts";
import { subjectOf, titleOfNeed } from "./needs.ts";
import { asItStood, eachAsItStood } from "./past.ts";
import type { Runs } from "./runs.ts";
import { agentLink, factsOf, type Gathering, latestOf, type Source, workLink } from "./source.ts";
import { workStory } from "./work_story.ts";

const ACCEPTORS: Record<Verifier, string> = {
  self: "anybody, its worker too",
  agent: "another agent, the project's checks or a person",
  checks: "the project's checks or a person",
  person: "only a person",
};

function toneOf({ state, awaits, verified_by }: Standing): Tone {
  if (verified_by) return verified_by === "self" ? "warning" : "good";
  if (state === "needs_work") return "bad";
  return awaits ? "warning" : "neutral";
}

function lastChangeOf({ last_at, task }: MissionState): number | undefined {
  const time = last_at ?? task?.added_at;
  return time === undefined || isOwnTime(time) ? undefined : time;
}

async function workAsItStood(gathering: Gathering, id: string): Promise<Work> {
  const load = async (id: string): Promise<MissionStream> =>
    await asItStood(gathering, missionStreams, await loadMission(gathering.tx, id));
  const work = await withStanding(gathering.tx, await load(id));
  if (gathering.pastEnd === undefined) return work;
  let isHeldBack = false;
  for (const earlier of overviewOf(work).after ?? []) {
    isHeldBack ||= standingOfWork((await load(earlier)).state).state !== "done";
  }
  return { ...work, standing: standingOfWork(work.state, isHeldBack) };
}

/** "In progress" and "waiting" suggest that all is well, so work that needs a person goes by the name of that need. */
function stateOf(standing: Standing, need: Attention | undefined): Pick<Item, "state" | "tone"> {
  const isMisleading = need && !standing.awaits && ["in_progress", "waiting"].includes(standing.state);
  if (isMisleading) return { state: titleOfNeed(need.kind).toLowerCase(), tone: "warning" };
  return { state: standingInWords(standing), tone: toneOf(standing) };
}

/** The story names the agent that accepted it, and the state calls that the worker's word. This joins the two. */
function whyOwnWord(gathering: Gathering, { state, standing }: Work): string | undefined {
  const acceptor = countingReceipt(state)?.actor?.uuid;
  if (standing.verified_by !== "self" || !acceptor || acceptor === workerOf(state)?.uuid) return undefined;
  return `“${
    agentLink(gathering, acceptor).name
  }” accepted it, but is not known to be independent of the worker, so that counts as the worker's word.`;
}

async function describeWork(gathering: Gathering, runs: Runs, id: string, need?: Attention): Promise<Item> {
  const work = await workAsItStood(gathering, id);
  const { state, standing } = work;
  const { title, kind, details, reviewer, after, project } = overviewOf(work);
  const story = await workStory(gathering, runs, work);
  const holder = state.open_begin?.worker?.uuid;
  const ofMission = state.task ? {} : {
    "Stages": state.mission.stages.join(" → "),
    "Stage now": state.facts.stage?.value.toString(),
    "Why it stands so": explain(state, lastingDecision(state)).reason,
  };
  return {
    id,
    title,
    ...stateOf(standing, need),
    at: lastChangeOf(state),
    project,
    labels: [kind],
    done: standing.state === "done" || undefined,
    facts: factsOf({
      // The story opens with the details as they were first given.
      "Details, as amended": state.amended?.details && details,
      "On whose word": whyOwnWord(gathering, work),
      "Held by": holder && agentLink(gathering, holder),
      "May be accepted by": ACCEPTORS[reviewer],
      "Comes after": after?.map(workLink),
      ...ofMission,
    }),
    ...gathering.selection.missions ? { story } : latestOf(story),
  };
}

export async function workSource(gathering: Gathering, runs: Runs, needs: Attention[]): Promise<Source> {
  // A need is of the present, and says nothing of how the work stood before.
  const ofWork = needs.filter((need) => gathering.pastEnd === undefined && subjectOf(need).kind === "work");
  const needsById = new Map(ofWork.map((need) => [need.id, need]));
  const candidates = await Array.fromAsync(eachAsItStood(gathering, missionStreams), ({ id, state }) => ({
    id,
    first: state.task?.added_at,
    last: lastChangeOf(state),
    isOpen: !["done", "cancelled"].includes(standingOfWork(state).state),
    project: state.task?.project,
  }));
  return { candidates, describe: (id) => describeWork(gathering, runs, id, needsById.get(id)) };
}
