// A check has a stream for each content of its files. The report joins them into one story of its runs.
import { weakeningInWords } from "../../config/rules.ts";
import { CAUSES, checkStreams, type Run, type RunResult } from "../../domain/checks/runs.ts";
import { SHOWN_DIGEST_CHARS } from "../../domain/missions/draft.ts";
import { eachStream, readEvents } from "../../store/streams.ts";
import { countsInWords } from "../../workflows/checks/wording.ts";
import type { Entry, Item, Link, Tone } from "../model.ts";
import { overlaps } from "./selection.ts";
import { agentLink, factsOf, type Gathering, latestOf, type Source } from "./source.ts";

const RESULTS: Record<RunResult, { words: string; tone: Tone }> = {
  passed: { words: "passed", tone: "good" },
  likely: { words: "is likely to have passed", tone: "warning" },
  failed: { words: "failed", tone: "bad" },
  unknown: { words: "has an unknown result", tone: "warning" },
};

type RunOnFiles = Run & { files: string };

/** Finds the check that a receipt's run belongs to. */
export type CheckLinks = (name: string, run: string) => Link | undefined;

/** Oldest first, by the check's key. */
async function runsByCheck({ tx }: Gathering): Promise<Map<string, RunOnFiles[]>> {
  const byCheck = new Map<string, RunOnFiles[]>();
  for await (const { id, length, state } of eachStream(tx, checkStreams)) {
    const [key = "", ofParts, files = ""] = id.split(/(\.part)?:/);
    const stored = length === 1 ? [{ event: state.latest }] : await readEvents(tx, checkStreams, id, 0, length);
    const runs = byCheck.get(key) ?? [];
    // A part that failed is in both streams.
    for (const { event } of stored) if (!ofParts || event.result !== "failed") runs.push({ ...event, files });
    byCheck.set(key, runs);
  }
  for (const runs of byCheck.values()) runs.sort((a, b) => a.at - b.at);
  return byCheck;
}

function entryOf(gathering: Gathering, { at, by, result, doubt, files, part, counts, weakened }: RunOnFiles): Entry {
  return {
    at,
    who: by === "person" ? "a person" : agentLink(gathering, by),
    did: `${by === "person" ? "recorded a run" : "made a run"}${part ? " of a part" : ""} that ${
      RESULTS[result].words
    }`,
    tone: RESULTS[result].tone,
    facts: factsOf({
      [`Why it is ${result === "likely" ? "only likely" : "unknown"}`]: doubt && CAUSES[doubt],
      "Digest of the files": files.slice(0, SHOWN_DIGEST_CHARS),
      Tests: countsInWords(counts, "") || undefined,
      "Tests that were weakened": weakened?.map(weakeningInWords),
    }),
  };
}

function describeCheck(gathering: Gathering, id: string, runs: RunOnFiles[]): Item {
  const { check, project, result, at, part } = runs.at(-1) as RunOnFiles;
  const tally = Object.entries(Object.groupBy(runs, (run) => run.result)).map(([name, all]) => `${all.length} ${name}`);
  return {
    id,
    title: check,
    state: `last run${part ? ", of a part," : ""} ${RESULTS[result].words}`,
    tone: RESULTS[result].tone,
    at,
    project,
    facts: factsOf({ Runs: tally.join(", ") }),
    ...latestOf(runs.filter((run) => overlaps(gathering.selection, run.at)).map((run) => entryOf(gathering, run))),
  };
}

export async function checkSource(gathering: Gathering): Promise<Source & { links: CheckLinks }> {
  const byCheck = await runsByCheck(gathering);
  const links = new Map<string, Link>();
  for (const [id, runs] of byCheck) {
    for (const run of runs) links.set(`${run.check} ${run.id}`, { kind: "checks", id, name: run.check });
  }
  return {
    candidates: [...byCheck].map(([id, runs]) => ({
      id,
      first: runs[0]?.at,
      last: runs.at(-1)?.at,
      project: runs[0]?.project,
    })),
    describe: (id) => describeCheck(gathering, id, byCheck.get(id) ?? []),
    links: (name, run) => links.get(`${name} ${run}`),
  };
}
