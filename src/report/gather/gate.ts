// What the stop gate caught: each time that it sent an agent back, and what came of that.
import {
  type SendBackCounts,
  type SendBackEvent,
  type SendBackOutcome,
  sendBacksInWords,
  sendBackStreams,
} from "../../domain/checks/send_backs.ts";
import { CHECK_STATE_WORDS } from "../../domain/missions/delivered_checks.ts";
import { eachStream, readEvents } from "../../store/streams.ts";
import type { Entry, Report } from "../model.ts";
import type { Runs } from "./runs.ts";
import { overlaps } from "./selection.ts";
import { agentLink, factsOf, type Gathering, MAX_STORY_ENTRIES } from "./source.ts";

const OUTCOMES: Record<SendBackOutcome, string> = {
  passed: "The checks passed.",
  admitted: "It admitted that they do not pass.",
  withdrawn: "It took back its claim or its changes.",
  unverified: "It stopped again, and the work stayed unverified.",
};

interface Catch {
  project: string;
  sent: SendBackEvent & { kind: "sent_back" };
  answer?: SendBackEvent & { kind: "stopped_again" };
}

function entryOf(gathering: Gathering, runs: Runs, { project, sent: { at, by, why, checks }, answer }: Catch): Entry {
  const deed = why === "claim" ? "said that the tests pass" : "tried to stop with changes that were not verified";
  const states = checks.map(({ name, state }) => `"${name}" ${CHECK_STATE_WORDS[state]}`).join(", and ");
  return {
    at,
    who: agentLink(gathering, by),
    did: `${deed}, and was sent back: ${states}`,
    tone: answer?.outcome === "passed" ? "good" : "warning",
    facts: factsOf({
      Check: checks.map(({ name }) => runs.checkNamed(name, project, at)),
      Then: answer && OUTCOMES[answer.outcome],
    }),
  };
}

export async function gatherGate(
  gathering: Gathering,
  runs: Runs,
  isWanted: (project: string, agent: string) => boolean,
): Promise<Report["gate"]> {
  const { tx, selection, pastEnd = Infinity } = gathering;
  const catches = new Map<string, Catch>();
  for await (const { id: project, length } of eachStream(tx, sendBackStreams)) {
    for (const { event } of await readEvents(tx, sendBackStreams, project, 0, length)) {
      if (event.kind === "stopped_again") {
        const caught = catches.get(event.id);
        if (caught && event.at <= pastEnd) caught.answer = event;
      } else if (overlaps(selection, event.at) && isWanted(project, event.by)) {
        catches.set(event.id, { project, sent: event });
      }
    }
  }
  const all = [...catches.values()].sort((a, b) => b.sent.at - a.sent.at);
  const counts = all.flatMap(({ sent, answer }) => answer ? [sent, answer] : [sent])
    .reduce<SendBackCounts | undefined>(sendBackStreams.evolve, undefined);
  return {
    items: all.slice(0, MAX_STORY_ENTRIES).map((caught) => entryOf(gathering, runs, caught)),
    total: all.length,
    summary: counts && sendBacksInWords(counts),
  };
}
