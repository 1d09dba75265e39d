import type { Snapshot } from "../../src/domain/missions/snapshot.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import type { Session } from "./client.ts";

export const TEMPLATE: JsonObject = {
  objective: "Deliver the approved report to its reader.",
  stages: ["draft", "published"],
  instructions: ["Publish the approved report to the agreed location."],
  success_question: "Can a separate reader retrieve the approved bytes?",
  principal: "editor",
  operator: "publisher",
  observer: "reader",
};

/** Does what an agent would: takes the suggested events and fills in their blanks. */
export function follow(session: Session, snapshot: Snapshot, ...blanks: JsonObject[]): Promise<Snapshot> {
  const { mission_id, revision, suggested_events } = snapshot;
  const events = suggested_events.map((event, index) => ({ ...event, ...blanks[index] }));
  return session.call<Snapshot>("record", { mission_id, revision, events });
}

export async function authorisedMission(session: Session, mission_id: string): Promise<Snapshot> {
  const mission = await session.call("template", TEMPLATE);
  const created = await session.call<Snapshot>("create", { mission_id, mission });
  const requested = await follow(session, created, { value: "published", evidence: "The editor approved the report." });
  return await follow(session, requested, { value: "draft", evidence: "Nothing is published yet." });
}

export async function completeMission(session: Session, mission_id: string): Promise<Snapshot> {
  const begun = await follow(session, await authorisedMission(session, mission_id));
  const ended = await follow(session, begun, { outcome: "ok" }, { value: "published", evidence: "It is uploaded." });
  return await follow(session, ended, { value: "accepted", evidence: "The bytes match." });
}

/** Starts and finishes a task on the worker's own word, and returns its ID. */
export async function completeTask(session: Session, title: string): Promise<string> {
  const { mission_id } = await session.call<{ mission_id: string }>("task", { action: "start", title });
  const { state } = await session.call("task", { action: "finish", mission_id, summary: "It works." });
  if (state !== "done") throw new Error(`The finished task is ${state}`);
  return mission_id;
}
