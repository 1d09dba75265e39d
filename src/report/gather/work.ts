import { weakeningInWords } from "../../config/rules.ts";
import { DELIVERED_CHECKS_LABEL, deliveredCheckInWords } from "../../domain/missions/delivered_checks.ts";
import { isOwnTime } from "../../domain/missions/clocks.ts";
import type { Verifier } from "../../domain/missions/events.ts";
import { explain } from "../../domain/missions/explanation.ts";
import { loadMission, missionStreams } from "../../domain/missions/journal.ts";
import type { MissionState } from "../../domain/missions/state.ts";
import { withStanding } from "../../domain/missions/work_queries.ts";
import { lastingDecision, type Standing } from "../../domain/missions/work_state.ts";
import { eachStream } from "../../store/streams.ts";
import { overviewOf, standingInWords } from "../../workflows/missions/overview.ts";
import { type StoryEntry, storyOf } from "../../workflows/missions/story.ts";
import type { Entry, Item, Tone } from "../model.ts";
import type { CheckLinks } from "./checks.ts";
import { agentLink, factsOf, type Gathering, latestOf, type Source, workLink } from "./source.ts";

const ENTRY_TONES: Partial<Record<StoryEntry["kind"], Tone>> = { accepted: "good", objected: "bad", failed: "bad" };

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

function entryOf(gathering: Gathering, checkLinks: CheckLinks, told: StoryEntry): Entry {
  const { kind, at, who, agent_id, did, text, checks = [], check_states = [] } = told;
  return {
    ...typeof at === "string" ? { at: Date.parse(at) / 1000 } : { tick: at },
    who: agent_id ? agentLink(gathering, agent_id) : who,
    did,
    text,
    tone: ENTRY_TONES[kind],
    facts: checks.length + check_states.length === 0 ? undefined : factsOf({
      [DELIVERED_CHECKS_LABEL]: check_states.map(deliveredCheckInWords),
      "Checks that passed": checks.map(({ name, run }) => checkLinks(name, run) ?? name),
      "Tests that were weakened": [...checks, ...check_states].flatMap(({ weakened = [] }) =>
        weakened.map(weakeningInWords)
      ),
    }),
  };
}

async function describeWork(gathering: Gathering, checkLinks: CheckLinks, id: string): Promise<Item> {
  const { tx, selection, names } = gathering;
  const work = await withStanding(tx, await loadMission(tx, id));
  const { state, standing } = work;
  const { title, kind, details, reviewer, after, project } = overviewOf(work);
  const story = (await storyOf(tx, id, names)).map((told) => entryOf(gathering, checkLinks, told));
  const holder = state.open_begin?.worker?.uuid;
  const ofMission = state.task ? {} : {
    "Stages": state.mission.stages.join(" → "),
    "Stage now": state.facts.stage?.value.toString(),
    "Why it stands so": explain(state, lastingDecision(state)).reason,
  };
  return {
    id,
    title,
    state: standingInWords(standing),
    tone: toneOf(standing),
    at: lastChangeOf(state),
    project,
    labels: [kind],
    done: standing.state === "done" || undefined,
    facts: factsOf({
      // The story opens with the details as they were first given.
      "Details, as amended": state.amended?.details && details,
      "Held by": holder && agentLink(gathering, holder),
      "May be accepted by": ACCEPTORS[reviewer],
      "Comes after": after?.map(workLink),
      ...ofMission,
    }),
    ...selection.missions ? { story } : latestOf(story),
  };
}

export async function workSource(gathering: Gathering, checkLinks: CheckLinks): Promise<Source> {
  const candidates = await Array.fromAsync(eachStream(gathering.tx, missionStreams), ({ id, state }) => ({
    id,
    first: state.task?.added_at,
    last: lastChangeOf(state),
    project: state.task?.project,
  }));
  return { candidates, describe: (id) => describeWork(gathering, checkLinks, id) };
}
