import { join } from "node:path";
import { operationStreams } from "../../src/domain/operations/journal.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { agentStreams, loadAgent } from "../../src/workflows/agents/agent_stream.ts";
import { storeNote } from "../../src/domain/knowledge/notes.ts";
import type { Observe } from "../../src/domain/missions/events.ts";
import { appendToMission, loadMission } from "../../src/domain/missions/journal.ts";
import type { Transaction } from "../../src/store/store.ts";
import { appendEvents } from "../../src/store/streams.ts";
import { connect, type Session } from "../driver/client.ts";
import { compare, medianOf, medians } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, SEEN, startUpMs, workloadOn } from "./workload.ts";

const ROUNDS = 300;
const START_ROUNDS = 11;
const mission_id = "bench";

/** A thousand events of every kind, straight into the store: through the tools a million would take an hour. */
async function addThousand(tx: Transaction, agent: string, thousand: number): Promise<void> {
  const at = await tx.now();
  const many = <Event>(length: number, make: (id: string) => Event): Event[] =>
    Array.from({ length }, () => make(crypto.randomUUID()));
  const observations = many(450, (id) => ({ ...SEEN, id, at, observed_at: at, batch: id }) as Observe);
  await appendToMission(tx, await loadMission(tx, mission_id), observations);
  const checkIns = many(
    450,
    (prediction_id) => ({ kind: "check_in" as const, at, prediction_id, response_text: "Worked", steps: [] }),
  );
  await appendEvents(tx, agentStreams, await loadAgent(tx, agent), checkIns);
  for (const ref of many(40, (id) => id)) {
    await appendEvents(tx, operationStreams, ref, [
      { kind: "reserved", tool: "vibepackr.headless.health", request: {}, identity: ref, at },
      { kind: "recorded", result: { reason: "OK", payload: { native_return: "Ok" } }, at },
    ]);
  }
  for (const [index, id] of many(20, (id) => id).entries()) {
    const summary = `Build ${id} mentions ticket${thousand}x${index}`;
    await storeNote(tx, { uuid: agent, name: "bench" }, { summary, discovery_type: "note", tags: [], status: "open" });
  }
}

async function grown({ program, folder }: Bench, thousands: number) {
  const { site, launch } = await registeredSite(join(folder, `grown-${thousands}`), program);
  const session = await connect(launch);
  const { agent, record, checkIn, operation } = await workloadOn(session, site, mission_id);
  await withWorkspace({ workspace: site.workspace, settings: undefined }, async ({ store }) => {
    for (let thousand = 0; thousand < thousands; thousand++) {
      await store.write((tx) => addThousand(tx, agent, thousand));
    }
  });
  const calls: Record<string, () => Promise<unknown>> = {
    "record": record,
    "snapshot": () => session.call("snapshot", { mission_id }),
    "Check-in": checkIn,
    "Adapter call": operation,
    "onboard": () => session.call("onboard"),
    "Note write": () => session.call("leave_note", { summary: `Build ${crypto.randomUUID()} is new` }),
    "Search": () => session.call("search_knowledge_graph", { query: "mentions ticket0x7" }),
  };
  const start = (): Promise<number> => startUpMs(launch, (other: Session) => other.call("snapshot", { mission_id }));
  return { calls, start, [Symbol.asyncDispose]: () => session.client.close() };
}

/** Whether a call costs more as the record grows. */
export async function benchGrowth(bench: Bench): Promise<void> {
  await using large = await grown(bench, 1000);
  await using small = await grown(bench, 1);
  const started = await medianOf(START_ROUNDS, { small: small.start, large: large.start });
  compare("Launch to a first call, at 1,000,000 events", started.large, "at 1,000", started.small);
  for (const [name, call] of Object.entries(large.calls)) {
    const ms = await medians(ROUNDS, { small: small.calls[name] as typeof call, large: call });
    compare(`${name}, at 1,000,000 events`, ms.large, "at 1,000", ms.small);
  }
}
