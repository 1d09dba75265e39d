// What every action of the task tool starts from: who calls, and which task they mean.
import { randomUUID } from "node:crypto";
import type { Setup } from "../../config/setup.ts";
import {
  type Caller,
  type ConnectionIdentities,
  identityRequired,
  remember,
  resolveCaller,
} from "../../domain/agents/callers.ts";
import { credentialOf } from "../../domain/agents/stored_credentials.ts";
import type { SpokenEvent, Voice } from "../../domain/missions/events.ts";
import { loadMission, type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import { findPlaces } from "../../domain/missions/work_queries.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal, refuseProblems } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { readEvents } from "../../store/streams.ts";
import { type Agent, peekAgent } from "../agents/agent_stream.ts";
import { type Connection, speakerOf } from "../agents/connection.ts";
import { createAgent } from "../agents/create_agent.ts";
import { UNKNOWN_MODEL } from "../agents/onboard.ts";

export interface TaskCall {
  tx: Transaction;
  connection: Connection;
  setup: Setup;
  voice: Voice;
  /** For reading only. */
  agent: Agent;
}

const NAME_SUFFIX_CHARS = 4;
const LISTED_OPEN_TASKS = 5;
/** A retry follows its call closely, so it is looked for only among this many of the latest events. */
const RETRY_WINDOW_EVENTS = 30;

/** Each `call` command is a connection of its own, and so is a restarted server. */
export const IF_STARTED_ELSEWHERE =
  "If you started it on another connection, call again with the client_session_id that you were given there.";

/** Calls that arrive together on a new connection must get one identity, and not one each. */
const firstIdentities = new WeakMap<ConnectionIdentities, Promise<Caller>>();

async function unnamedCaller(tx: Transaction): Promise<Caller> {
  const name = `agent ${randomUUID().slice(0, NAME_SUFFIX_CHARS)}`;
  const agent = await createAgent(tx, { name, model_type: UNKNOWN_MODEL, unnamed: true }, undefined, undefined);
  return { credential: await credentialOf(tx, agent.id, "strong"), source: "new" };
}

/** Gives a connection its first identity if it needs one, and then returns that identity's `client_session_id`. */
export async function ensureIdentity(store: Store, proof: Proof, connection: Connection): Promise<string | undefined> {
  const { identities, setup } = connection;
  if (identities.size > 0 || await store.read((tx) => resolveCaller(tx, proof, identities))) return undefined;
  if (setup.settings.require_identity) throw identityRequired(identities);
  const creating = firstIdentities.get(identities) ?? store.write(unnamedCaller);
  firstIdentities.set(identities, creating);
  creating.catch(() => firstIdentities.delete(identities));
  const caller = await creating;
  remember(identities, caller);
  return caller.credential.id;
}

export async function taskCallOf(tx: Transaction, proof: Proof, connection: Connection): Promise<TaskCall> {
  const { voice, agent } = await speakerOf(tx, proof, connection);
  if (!agent) throw identityRequired(connection.identities);
  return { tx, connection, setup: connection.setup, voice, agent };
}

/** Locks the task. */
export async function loadTask(tx: Transaction, id: string): Promise<MissionStream> {
  const stream = await loadMission(tx, id);
  if (stream.state.task) return stream;
  throw new Refusal("WRONG_STATE", `"${id}" is a mission with stages, not a task`, {
    next_action: "Call snapshot with this mission_id, and follow its next_action.",
  });
}

export async function openTasksOf({ tx, agent }: TaskCall): Promise<string[]> {
  const places = await findPlaces(tx, { holder: agent.id, tasksOnly: true }, LISTED_OPEN_TASKS);
  return places.map(({ id }) => id);
}

/** With no ID it is the caller's one open task. Failing that it is their latest, so that a retry finds what it ended. */
export async function idMeant(call: TaskCall, mission_id: string | undefined): Promise<string> {
  if (mission_id !== undefined) return mission_id;
  const open = await openTasksOf(call);
  const meant = open.length === 0 ? call.agent.state.latest_mission : open[0];
  if (meant !== undefined && open.length <= 1) return meant;
  if (meant === undefined) {
    throw new Refusal("INVALID_ARGUMENTS", "mission_id: is needed, because you have no open task", {
      fields: ["mission_id"],
      next_action: `${IF_STARTED_ELSEWHERE} Otherwise start a task, or name one. Nothing was changed.`,
    });
  }
  const message = `is needed, because you have several open tasks: ${open.join(", ")}`;
  throw refuseProblems("INVALID_ARGUMENTS", [{ path: "mission_id", message }]);
}

export async function taskMeant(call: TaskCall, mission_id: string | undefined): Promise<MissionStream> {
  return await loadTask(call.tx, await idMeant(call, mission_id));
}

/** Whether the caller's latest event in this task came from the same call. */
export async function isRetry({ tx, agent }: TaskCall, stream: MissionStream, batch: string): Promise<boolean> {
  const from = Math.max(1, stream.length - RETRY_WINDOW_EVENTS);
  const latest = await readEvents(tx, missionStreams, stream.id, from, RETRY_WINDOW_EVENTS);
  const own = latest.map(({ event }) => event as SpokenEvent).findLast(({ actor }) => actor?.uuid === agent.id);
  return own?.batch === batch;
}

export async function claimedRefusal(tx: Transaction, { id, state }: MissionStream): Promise<Refusal> {
  const { worker, recorded_at = 0 } = state.open_begin ?? {};
  const holder = (await peekAgent(tx, worker?.uuid))?.state.name ?? "an anonymous caller";
  const since = isoTime(recorded_at);
  return new Refusal("TASK_CLAIMED", `${JSON.stringify(holder)} has held "${id}" since ${since}`, {
    mission_id: id,
    holder,
    holder_id: worker?.uuid,
    since,
  });
}
