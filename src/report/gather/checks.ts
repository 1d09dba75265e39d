// A check, with the story of its runs.
import { weakeningInWords } from "../../config/rules.ts";
import { CAUSES, checkKey, type RunResult } from "../../domain/checks/runs.ts";
import { SHOWN_DIGEST_CHARS } from "../../domain/missions/draft.ts";
import { countsInWords } from "../../workflows/checks/wording.ts";
import { findProject, isBroken } from "../../workflows/projects/project.ts";
import type { Entry, Fact, Item, Tone } from "../model.ts";
import type { ListedRun, Runs } from "./runs.ts";
import { overlaps } from "./selection.ts";
import { agentLink, factsOf, type Gathering, MAX_STORY_ENTRIES, type Source, workLink } from "./source.ts";

const RESULTS: Record<RunResult, { words: string; tone: Tone }> = {
  passed: { words: "passed", tone: "good" },
  likely: { words: "is likely to have passed", tone: "warning" },
  failed: { words: "failed", tone: "bad" },
  unknown: { words: "has an unknown result", tone: "warning" },
};

export function runEntry(gathering: Gathering, { at, by, result, part }: ListedRun): Entry {
  return {
    at,
    who: by === "person" ? "a person" : agentLink(gathering, by),
    did: `${by === "person" ? "recorded a run" : "made a run"}${part ? " of a part" : ""} that ${
      RESULTS[result].words
    }`,
    tone: RESULTS[result].tone,
  };
}

function runFacts({ result, doubt, files, counts, weakened }: ListedRun): Fact[] {
  return factsOf({
    [`Why it is ${result === "likely" ? "only likely" : "unknown"}`]: doubt && CAUSES[doubt],
    "Digest of the files": files.slice(0, SHOWN_DIGEST_CHARS),
    Tests: countsInWords(counts, "") || undefined,
    "Tests that were weakened": weakened?.map(weakeningInWords),
  });
}

/** The record holds no command line. A check's key is a digest of its command, so the project's rules can tell it. */
async function commandsOf({ setup }: Gathering, { key, project }: ListedRun): Promise<string[] | undefined> {
  const found = await findProject(setup.root, project, {});
  if (!found || isBroken(found)) return undefined;
  return found.rules.checks.find((check) => checkKey(project, check) === key)?.commands;
}

async function describeCheck(gathering: Gathering, id: string, runs: ListedRun[]): Promise<Item> {
  const last = runs.at(-1) as ListedRun;
  const { check, project, result, at, part } = last;
  const tally = Object.entries(Object.groupBy(runs, (run) => run.result)).map(([name, all]) => `${all.length} ${name}`);
  // The run that gives the state is always told, and so is any that work links to.
  const chosen = runs.filter((run) => run === last || run.work || overlaps(gathering.selection, run.at));
  const told = chosen.filter((run, place) => run.work || place >= chosen.length - MAX_STORY_ENTRIES);
  return {
    id,
    title: check,
    state: `last run${part ? ", of a part," : ""} ${RESULTS[result].words}`,
    tone: RESULTS[result].tone,
    at,
    project,
    facts: factsOf({ Command: await commandsOf(gathering, last), Runs: tally.join(", ") }),
    story: told.map((run) => ({
      ...runEntry(gathering, run),
      id: run.id,
      facts: [...factsOf({ Work: [...run.work ?? []].map(workLink) }), ...runFacts(run)],
    })),
    earlier_entries: chosen.length - told.length || undefined,
  };
}

export function checkSource(gathering: Gathering, { byCheck }: Runs): Source {
  const runsOf = (id: string): ListedRun[] =>
    byCheck.get(id)?.filter(({ at }) => at <= (gathering.pastEnd ?? Infinity)) ?? [];
  return {
    candidates: [...byCheck].map(([id, [first]]) => {
      const last = runsOf(id).at(-1);
      return { id, first: first?.at, last: last?.at, project: first?.project, isOpen: last?.result === "failed" };
    }),
    describe: (id) => describeCheck(gathering, id, runsOf(id)),
  };
}
