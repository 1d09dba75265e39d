import { identityRequired } from "../../domain/agents/callers.ts";
import { noteStreams, storeNote } from "../../domain/knowledge/notes.ts";
import type { Case } from "../../domain/missions/lesson.ts";
import { digestOfJson } from "../../platform/digest.ts";
import type { Proof } from "../../platform/schemas.ts";
import { clip, clipBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStream } from "../../store/streams.ts";
import { loadAgent } from "../agents/agent_stream.ts";
import { actorOf, type Connection } from "../agents/connection.ts";

/** Stores a lesson as a note, and returns the note's ID. */
export async function shareLesson(
  tx: Transaction,
  { mission_id, context, checks, verification, journal_digest }: Case,
  proof: Proof,
  connection: Connection,
): Promise<string> {
  const actor = await actorOf(tx, proof, connection);
  if (!actor) throw identityRequired(connection.identities);
  // Named by its content, so that a retry finds the note that it has already stored.
  const id = `lesson-${digestOfJson([journal_digest, context, checks]).slice(0, 20)}`;
  if (await loadStream(tx, noteStreams, id)) return id;
  const author = { uuid: actor.uuid, name: (await loadAgent(tx, actor.uuid)).state.name };
  const source = `Mission ${mission_id}, ${verification}, journal ${journal_digest}`;
  const details = clipBytes([source, context, ...checks.map((check) => `- ${check}`)].join("\n"), 30_000);
  const content = {
    summary: clip(context, 1000),
    details,
    discovery_type: "lesson",
    tags: ["lesson"],
    status: "open" as const,
  };
  return (await storeNote(tx, author, content, {}, id)).id;
}
