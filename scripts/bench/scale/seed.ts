// The record that the scale benchmark works on, written straight into a store: through the tools it would take an hour.
import { randomUUID } from "node:crypto";
import { storeNote } from "../../../src/domain/knowledge/notes.ts";
import { missionSchema } from "../../../src/domain/missions/definition.ts";
import type { Observe } from "../../../src/domain/missions/events.ts";
import { appendToMission, createMission } from "../../../src/domain/missions/journal.ts";
import { missionFrom, templateSchema } from "../../../src/domain/missions/template.ts";
import { operationStreams } from "../../../src/domain/operations/journal.ts";
import { reviewStreams } from "../../../src/domain/governance/review_stream.ts";
import { ensureDirectory } from "../../../src/platform/private_files.ts";
import type { Transaction } from "../../../src/store/store.ts";
import { appendEvents } from "../../../src/store/streams.ts";
import { type AgentEvent, agentStreams } from "../../../src/workflows/agents/agent_stream.ts";
import { sessionAgent } from "../../../src/workflows/agents/host_sessions.ts";
import { withWorkspace } from "../../../src/workspace/workspace.ts";
import { TEMPLATE } from "../../driver/missions.ts";
import { fillBacklog } from "../seeded_tasks.ts";
import { SEEN } from "../workload.ts";

/** The host session and the mission that hold most of the events. The benchmark works as that agent, on that mission. */
export const VETERAN = { host: "claude-code", session: "veteran" };
export const LONG_MISSION = "long";

/** For each hundred tasks. With their workers, these make a hundred agents, and with all else 10,000 events. */
const EARLIER_AGENTS = 32;
const LONG_STREAM_EVENTS = 4500;

const DAY_SECONDS = 86_400;

function many<Item>(length: number, make: (id: string) => Item): Item[] {
  return Array.from({ length }, () => make(randomUUID()));
}

/** All were last seen a day ago. One is paused and under review, and a quarter left without saying so. */
async function addEarlierAgents(tx: Transaction, hundred: number): Promise<string[]> {
  const at = await tx.now() - DAY_SECONDS;
  const uuids = many(EARLIER_AGENTS, (uuid) => uuid);
  for (const [index, uuid] of uuids.entries()) {
    const ancestors = index % 2 === 1 ? [uuids[index - 1] as string] : [];
    const name = `earlier ${hundred}.${index}`;
    const events: AgentEvent[] = [{ kind: "onboarded", name, model_type: "none", ancestors, at }];
    if (index === EARLIER_AGENTS - 1) {
      const requested = { kind: "requested" as const, by: uuid, at, halted: true, reason: "It loops.", evidence: {} };
      const { id: session_id } = await appendEvents(tx, reviewStreams, randomUUID(), [requested]);
      events.push({ kind: "halted", verdict: "pause", reasons: ["It repeated a failing call."], origin: uuid, at });
      events.push({ kind: "review_requested", session_id, at });
    } else if (index % 4 !== 0) events.push({ kind: "presence", presence: "idle", at });
    await appendEvents(tx, agentStreams, uuid, events);
  }
  return uuids;
}

/** One of the hundred is uncertain. */
async function addOperations(tx: Transaction, by: string | undefined): Promise<void> {
  const at = await tx.now() - DAY_SECONDS;
  for (const [index, ref] of many(100, (ref) => ref).entries()) {
    const reserved = {
      kind: "reserved",
      tool: "vibepackr.headless.health",
      request: {},
      identity: ref,
      by,
      at,
    } as const;
    const recorded = { kind: "recorded", result: { reason: "OK", payload: { native_return: "Ok" } }, at } as const;
    await appendEvents(tx, operationStreams, ref, index === 0 ? [reserved] : [reserved, recorded]);
  }
}

async function addNotes(tx: Transaction, hundred: number): Promise<void> {
  for (const [index, id] of many(100, (id) => id).entries()) {
    const summary = `Build ${id} mentions ticket${hundred}x${index}`;
    await storeNote(tx, { uuid: "seed", name: "seed" }, { summary, discovery_type: "note", tags: [], status: "open" });
  }
}

async function lengthenStreams(tx: Transaction): Promise<void> {
  const at = await tx.now();
  const mission = missionSchema.parse(missionFrom(templateSchema.parse(TEMPLATE)));
  const observations = many(LONG_STREAM_EVENTS, (id) => ({ ...SEEN, id, at, observed_at: at, batch: id }) as Observe);
  await appendToMission(tx, await createMission(tx, LONG_MISSION, mission), observations);
  const checkIns = many<AgentEvent>(
    LONG_STREAM_EVENTS,
    (prediction_id) => ({ kind: "check_in", at, prediction_id, response_text: "Worked", steps: [] }),
  );
  await appendEvents(tx, agentStreams, (await sessionAgent(tx, VETERAN)).agent, checkIns);
}

/** So many hundreds of tasks, agents, operations and notes. What is open grows in step with what is over. */
export async function seedRecord(workspace: string, hundreds: number): Promise<void> {
  ensureDirectory(workspace);
  await withWorkspace({ workspace, settings: undefined }, async ({ store, setup }) => {
    await store.write((tx) => fillBacklog(tx, setup, hundreds));
    for (let hundred = 0; hundred < hundreds; hundred++) {
      await store.write(async (tx) => {
        const [first] = await addEarlierAgents(tx, hundred);
        await addOperations(tx, first);
        await addNotes(tx, hundred);
        await lengthenStreams(tx);
      });
    }
  }, "work");
}
