import { isPerson, type NoteContent, type NoteEvent } from "../../domain/knowledge/events.ts";
import type { NoteState } from "../../domain/knowledge/fold.ts";
import { loadNote, noteStreams } from "../../domain/knowledge/notes.ts";
import { readEvents } from "../../store/streams.ts";
import type { Entry, Fact, Item, Link, Tone } from "../model.ts";
import { asItStood, eachAsItStood } from "./past.ts";
import { agentLink, factsOf, type Gathering, latestOf, type Source } from "./source.ts";

function noteLink(id: string | undefined): Link | undefined {
  return id === undefined ? undefined : { kind: "knowledge", id, name: id };
}

function contentFacts({ summary, details, status, severity, discovery_type, tags }: Partial<NoteContent>): Fact[] {
  return factsOf({
    Summary: summary,
    Details: details,
    Status: status,
    Severity: severity,
    Kind: discovery_type,
    Tags: tags,
  });
}

/** A note that was never changed shows its words once, at the top. */
function deedOf(event: NoteEvent, { version }: NoteState): Omit<Entry, "at" | "who"> {
  switch (event.kind) {
    case "stored":
      return { did: "wrote it", facts: version > 1 ? contentFacts(event.content) : undefined };
    case "updated":
      return { did: "changed it", facts: contentFacts(event.changes) };
    case "answered":
      return { did: "answered it", facts: factsOf({ Answer: noteLink(event.other) }) };
    case "superseded":
      return { did: "replaced it", facts: factsOf({ "Newer note": noteLink(event.other) }) };
  }
}

function isGrave({ status, severity }: NoteState): boolean {
  return (status === "open" || status === "disputed") && (severity === "critical" || severity === "high");
}

function toneOf(note: NoteState): Tone {
  if (isGrave(note)) return "bad";
  return note.status === "disputed" ? "warning" : "neutral";
}

async function describeNote(gathering: Gathering, id: string): Promise<Item> {
  const { state, length } = await asItStood(gathering, noteStreams, await loadNote(gathering.tx, id));
  const events = await readEvents(gathering.tx, noteStreams, id, 0, length);
  return {
    id,
    title: state.summary,
    state: state.severity ? `${state.status}, ${state.severity} severity` : state.status,
    tone: toneOf(state),
    at: state.updated_at,
    labels: [...new Set([state.discovery_type, ...state.tags])],
    facts: factsOf({
      Details: state.details,
      Answers: noteLink(state.response_to),
      Replaces: noteLink(state.supersedes),
    }),
    ...latestOf(
      events.map(({ event }) => ({
        at: event.at,
        who: isPerson(event.by) ? "a person" : agentLink(gathering, event.by.uuid),
        ...deedOf(event, state),
      })),
    ),
  };
}

export async function knowledgeSource(gathering: Gathering): Promise<Source> {
  const candidates = await Array.fromAsync(eachAsItStood(gathering, noteStreams), ({ id, state }) => ({
    id,
    first: state.created_at,
    last: state.updated_at,
    owner: state.author.uuid,
    project: state.project,
    isOpen: isGrave(state),
    comesFirst: isGrave(state),
  }));
  return { candidates, describe: (id) => describeNote(gathering, id) };
}
