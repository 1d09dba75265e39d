// Chooses what goes into the file, section by section, and counts what does not.
import { basename } from "node:path";
import type { Setup } from "../../config/setup.ts";
import { GUIDE_RISK, PAUSE_RISK } from "../../domain/governance/assessment.ts";
import { loadMission } from "../../domain/missions/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import { IS_WINDOWS } from "../../platform/program.ts";
import { Refusal } from "../../platform/refusal.ts";
import { jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import type { Attention } from "../../workflows/attention/attention_item.ts";
import { namesOfProject } from "../../workflows/projects/known_projects.ts";
import { isLink, type Item, keyOf, type Kind, type Report, type Section, valuesIn } from "../model.ts";
import { agentSource } from "./agents.ts";
import { checkSource } from "./checks.ts";
import { gatherGate } from "./gate.ts";
import { knowledgeSource } from "./knowledge.ts";
import { allNeeds, needsInFile, subjectOf } from "./needs.ts";
import { operationSource } from "./operations.ts";
import { reviewSource } from "./reviews.ts";
import { readRuns, type Runs } from "./runs.ts";
import { isForSomeWork, isInProject, overlaps, type Selection } from "./selection.ts";
import type { Candidate, Gathering, Source } from "./source.ts";
import { workSource } from "./work.ts";

/** Each section has room of its own, so that a flood of one kind cannot push out another. */
const MAX_MEGABYTES: Record<Kind, number> = {
  work: 40,
  agents: 16,
  knowledge: 8,
  operations: 6,
  checks: 4,
  reviews: 2,
};

function byUrgencyThenTime(a: Candidate, b: Candidate): number {
  return Number(b.comesFirst ?? false) - Number(a.comesFirst ?? false) || (b.last ?? 0) - (a.last ?? 0);
}

async function fill(kind: Kind, source: Source, chosen: Candidate[]): Promise<Section> {
  const items: Item[] = [];
  let bytes = 0;
  for (const { id } of chosen.sort(byUrgencyThenTime)) {
    if (bytes >= MAX_MEGABYTES[kind] * 1e6) break;
    const item = await source.describe(id);
    bytes += jsonBytes(item);
    items.push(item);
  }
  const left_out = chosen.length - items.length;
  return { items, total: source.candidates.length, left_out, max_megabytes: MAX_MEGABYTES[kind] };
}

function selectionInWords({ since, until, missions, project }: Selection): string[] {
  return [
    ...since === undefined ? [] : [`--since ${isoTime(since)}`],
    ...until === undefined ? [] : [`--until ${isoTime(until)}`],
    ...missions?.map((id) => `--mission ${id}`) ?? [],
    ...project === undefined ? [] : [`--project ${project}`],
  ];
}

/** A mistyped name must not give a report that says all is well. */
async function refuseUnknownNames({ tx, selection }: Gathering, sources: Source[]): Promise<void> {
  for (const id of selection.missions ?? []) await loadMission(tx, id);
  const projects = new Set(sources.flatMap(({ candidates }) => candidates.flatMap(({ project }) => project ?? [])));
  if (selection.project === undefined || [...projects].some((project) => isInProject(selection, project))) return;
  const known = [...projects].slice(0, 10).map((project) => JSON.stringify(project)).join(", ");
  throw new Refusal("INVALID_ARGUMENTS", `Nothing on record is of the project ${JSON.stringify(selection.project)}`, {
    next_action: known ? `Give --project one that is, such as: ${known}.` : "Leave out --project: none is on record.",
  });
}

async function sourcesOf(gathering: Gathering, runs: Runs, needs: Attention[]): Promise<Record<Kind, Source>> {
  const agents = await agentSource(gathering);
  // What a section links to is chosen after it: work brings in its agents, and they their notes and reviews.
  return {
    work: await workSource(gathering, runs, needs),
    checks: checkSource(gathering, runs),
    agents,
    operations: await operationSource(gathering),
    reviews: await reviewSource(gathering),
    knowledge: await knowledgeSource(gathering),
  };
}

export async function gatherReport(tx: Transaction, setup: Setup, asked: Selection): Promise<Report> {
  const selection = { ...asked, projectNames: await namesOfProject(tx, asked.project) };
  const now = await tx.now();
  const pastEnd = (selection.until ?? now) < now ? selection.until : undefined;
  const gathering: Gathering = { tx, setup, now, selection, pastEnd, names: new Map(), saidInWork: new Map() };
  const [runs, needs] = [await readRuns(gathering), await allNeeds(gathering)];
  const sources = await sourcesOf(gathering, runs, needs);
  await refuseUnknownNames(gathering, Object.values(sources));
  const urgent = new Set(needs.map((need) => keyOf(subjectOf(need))));

  /** The keys of what belongs with the work that was asked for. */
  const belonging = new Set(selection.missions?.map((id) => keyOf({ kind: "work", id })));
  const belongs = (kind: Kind, { id, project, owner }: Candidate): boolean => {
    if (!isForSomeWork(selection) || belonging.has(keyOf({ kind, id })) || isInProject(selection, project)) return true;
    const isOfAnotherProject = selection.project !== undefined && project !== undefined;
    return owner !== undefined && !isOfAnotherProject && belonging.has(keyOf({ kind: "agents", id: owner }));
  };

  /** The keys of the checks and agents that the work in the file links to. */
  const linked = new Set<string>();
  const isInTime = (key: string, { first, last, isOpen }: Candidate): boolean =>
    overlaps(selection, first, isOpen || urgent.has(key) || linked.has(key) ? Infinity : last);

  const sections = {} as Record<Kind, Section>;
  for (const [kind, source] of Object.entries(sources) as [Kind, Source][]) {
    const chosen: Candidate[] = [];
    for (const candidate of source.candidates.filter((candidate) => belongs(kind, candidate))) {
      const key = keyOf({ kind, id: candidate.id });
      if (isInTime(key, candidate)) chosen.push(urgent.has(key) ? { ...candidate, comesFirst: true } : candidate);
      // A need is listed even where its subject began after the selection's end.
      if (urgent.has(key)) belonging.add(key);
    }
    sections[kind] = await fill(kind, source, chosen);
    for (const item of sections[kind].items) {
      belonging.add(keyOf({ kind, id: item.id }));
      if (kind !== "work") continue;
      for (const link of valuesIn(item).filter(isLink).filter(({ kind }) => kind !== "work")) {
        linked.add(keyOf(link));
        belonging.add(keyOf(link));
      }
    }
  }

  const chosenNeeds = needs.filter((need) => !isForSomeWork(selection) || belonging.has(keyOf(subjectOf(need))));
  return {
    workspace: setup.registration?.workspace_id ?? basename(setup.root),
    generated_at: gathering.now,
    shell: IS_WINDOWS ? "powershell" : "posix",
    narrowed_to: selectionInWords(selection),
    as_it_stood_at: pastEnd,
    risk_levels: { guide: GUIDE_RISK, pause: PAUSE_RISK },
    gate: await gatherGate(gathering, runs, (project, owner) => belongs("checks", { id: "", project, owner })),
    attention: needsInFile(chosenNeeds, needs.length),
    sections,
  };
}
