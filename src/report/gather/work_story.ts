// The story of a task or mission, with the runs that its workers made and that its receipts rest on.
import { weakeningInWords } from "../../config/rules.ts";
import { DELIVERED_CHECKS_LABEL, deliveredCheckInWords } from "../../domain/missions/delivered_checks.ts";
import type { MissionEvent } from "../../domain/missions/events.ts";
import { missionStreams } from "../../domain/missions/journal.ts";
import type { Work } from "../../domain/missions/work_queries.ts";
import { readEvents } from "../../store/streams.ts";
import { type StoryEntry, storyOf } from "../../workflows/missions/story.ts";
import { projectName } from "../../workflows/projects/project.ts";
import type { Entry, Fact, Tone } from "../model.ts";
import { runEntry } from "./checks.ts";
import { inPlainWords } from "./plain_words.ts";
import { cite, type ListedRun, type Runs } from "./runs.ts";
import { isInProject } from "./selection.ts";
import { agentLink, factsOf, type Gathering } from "./source.ts";

const ENTRY_TONES: Partial<Record<StoryEntry["kind"], Tone>> = { accepted: "good", objected: "bad", failed: "bad" };

function checkFacts(runs: Runs, { id, state }: Work, told: StoryEntry, at: number): Fact[] | undefined {
  const { checks = [], check_states = [] } = told;
  if (checks.length + check_states.length === 0) return undefined;
  return factsOf({
    [DELIVERED_CHECKS_LABEL]: check_states.map((check) => {
      const [run, words] = [runs.find(check.name, check.run), deliveredCheckInWords(check)];
      const project = check.project ? projectName(check.project) : state.task?.project;
      const link = run ? cite(run, id) : check.state !== "never" && runs.checkNamed(check.name, project, at);
      return link ? { ...link, words } : words;
    }),
    "Checks that passed": checks.map(({ name, run, files_digest }) => {
      const found = runs.find(name, run, files_digest);
      return found ? cite(found, id) : name;
    }),
    "Tests that were weakened": [...checks, ...check_states].flatMap(({ weakened = [] }) =>
      weakened.map(weakeningInWords)
    ),
  });
}

/** The runs that each worker made, in the work's project, while it held the work. */
async function runsDuring({ tx }: Gathering, runs: Runs, { id, length, state }: Work): Promise<ListedRun[]> {
  const events: MissionEvent[] = (await readEvents(tx, missionStreams, id, 0, length)).map(({ event }) => event);
  const ends = new Map(events.flatMap((event) => event.kind === "end" ? [[event.begin_id, event.at]] : []));
  const project = state.task?.project;
  return events.flatMap((event) => {
    if (event.kind !== "begin" || !event.actor) return [];
    const end = ends.get(event.id) ?? Infinity;
    return runs.madeBy(event.actor.uuid).filter((run) =>
      run.at >= event.at && run.at <= end && (project === undefined || isInProject({ project }, run.project))
    );
  });
}

export async function workStory(gathering: Gathering, runs: Runs, work: Work): Promise<Entry[]> {
  const { tx, names, saidInWork, pastEnd = Infinity } = gathering;
  const story: Entry[] = [];
  let hasRuns = false;
  for (const told of await storyOf(tx, work.id, names)) {
    const { kind, who, agent_id, did, text } = told;
    const time = typeof told.at === "string" ? { at: Date.parse(told.at) / 1000 } : { tick: told.at };
    if ((time.at ?? 0) > pastEnd) break;
    const isOwnWords = kind === "delivered" || did === "noted";
    if (isOwnWords && agent_id && text && time.at && time.at > (saidInWork.get(agent_id)?.at ?? 0)) {
      saidInWork.set(agent_id, { at: time.at, text });
    }
    hasRuns ||= kind === "began" && runs.madeBy(agent_id ?? "").length > 0;
    const facts = checkFacts(runs, work, told, time.at ?? Infinity);
    story.push({
      ...time,
      who: agent_id ? agentLink(gathering, agent_id) : who,
      did,
      text: kind === "objected" ? text && inPlainWords(text) : text,
      tone: ENTRY_TONES[kind],
      facts,
    });
  }
  // Runs have no place among the ticks of a mission's own clock.
  if (!hasRuns || story.some(({ tick }) => tick !== undefined)) return story;
  const made = (await runsDuring(gathering, runs, work)).filter(({ at }) => at <= pastEnd)
    .map((run) => ({ ...runEntry(gathering, run), facts: factsOf({ Check: cite(run, work.id) }) }));
  return [...story, ...made].sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
}
