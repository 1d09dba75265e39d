import { identityRequired } from "../../domain/agents/callers.ts";
import { noteStreams, storeNote } from "../../domain/knowledge/notes.ts";
import { type Lesson, lessonOf } from "../../domain/missions/lesson.ts";
import { digestOfJson } from "../../platform/digest.ts";
import type { Proof } from "../../platform/schemas.ts";
import { clip, clipBytes } from "../../platform/text.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { loadStream } from "../../store/streams.ts";
import { loadAgent } from "../agents/agent_stream.ts";
import { actorOf, type Connection } from "../agents/connection.ts";
import { nameOfProject } from "../projects/known_projects.ts";

export interface LessonRequest extends Proof {
  mission_id: string;
  context: string;
  checks: string[];
  share?: boolean;
}

/** Stores a lesson as a note, and returns the note's ID. */
async function shareLesson(
  tx: Transaction,
  { mission_id, context, checks, verification, journal_digest }: Lesson,
  proof: Proof,
  connection: Connection,
): Promise<string> {
  const actor = await actorOf(tx, proof, connection);
  if (!actor) throw identityRequired(connection.identities);
  // Named by its content, so that a retry finds the note that it has already stored.
  const id = `lesson-${digestOfJson([journal_digest, context, checks]).slice(0, 20)}`;
  if (await loadStream(tx, noteStreams, id)) return id;
  const { name, place } = (await loadAgent(tx, actor.uuid)).state;
  const author = { uuid: actor.uuid, name };
  const source = `Mission ${mission_id}, ${verification}, journal ${journal_digest}`;
  const details = clipBytes([source, context, ...checks.map((check) => `- ${check}`)].join("\n"), 30_000);
  const content = {
    summary: clip(context, 1000),
    details,
    discovery_type: "lesson",
    tags: ["lesson"],
    status: "open" as const,
    project: await nameOfProject(tx, place?.project),
  };
  return (await storeNote(tx, author, content, {}, id)).id;
}

/** A completed mission's lesson. With `share`, it is also stored as a note. */
export function exportLesson(
  store: Store,
  { mission_id, context, checks, share, ...proof }: LessonRequest,
  connection: Connection,
): Promise<Pick<Lesson, "verification" | "verified_by"> & { cases: Lesson[]; discovery_id?: string }> {
  return store[share ? "write" : "read"](async (tx) => {
    const lesson = await lessonOf(tx, mission_id, context, checks);
    const discovery_id = share ? await shareLesson(tx, lesson, proof, connection) : undefined;
    return { cases: [lesson], verification: lesson.verification, verified_by: lesson.verified_by, discovery_id };
  });
}
