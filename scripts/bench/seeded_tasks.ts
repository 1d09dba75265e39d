// A seeded backlog of tasks, written straight into a store by the same drafts that the tools and commands use.
import type { Draft } from "../../src/domain/missions/draft.ts";
import type { Voice } from "../../src/domain/missions/events.ts";
import { loadMission } from "../../src/domain/missions/journal.ts";
import type { WorkState } from "../../src/domain/missions/work_state.ts";
import type { Setup } from "../../src/config/setup.ts";
import type { Transaction } from "../../src/store/store.ts";
import { createAgent } from "../../src/workflows/agents/create_agent.ts";
import { commitDraft } from "../../src/workflows/missions/commit_events.ts";
import { addTask } from "../../src/workflows/tasks/add_task.ts";
import { PERSON } from "../../src/workflows/tasks/person_acts.ts";
import { seededRandom } from "../driver/random.ts";

export const PROJECTS = ["shop", "billing", "mobile", "infra"];

/** Of every hundred tasks, in the order in which they are added. */
const MIX: [WorkState, number][] = [
  ["done", 60],
  ["cancelled", 3],
  ["in_review", 4],
  ["needs_work", 2],
  ["in_progress", 2],
  ["ready", 19],
  ["waiting", 10],
];

const PROSE = "It fails for customers with several addresses, and the log shows a time-out in the second request. ";

/** Each session is an agent of its own, so no two tasks share a worker. */
async function workerNamed(tx: Transaction, name: string): Promise<Voice> {
  const { id } = await createAgent(tx, { name, model_type: "none" }, undefined, undefined);
  return { actor: { uuid: id, ancestors: [] } };
}

/** Takes a new task to the state. `as` commits a draft in somebody's voice. */
async function advance(
  state: WorkState,
  isReviewed: boolean,
  newWorker: () => Promise<Voice>,
  as: (voice: Voice, write: (draft: Draft) => void) => Promise<unknown>,
): Promise<unknown> {
  if (state === "ready" || state === "waiting") return;
  if (state === "cancelled") return await as(PERSON, (draft) => draft.cancel(PROSE));
  const worker = await newWorker();
  await as(worker, (draft) => draft.begin().note(PROSE).note(PROSE.repeat(3)));
  if (state === "in_progress") return;
  await as(worker, (draft) => draft.deliver(PROSE));
  if (state !== "in_review") await as(isReviewed ? PERSON : worker, (draft) => draft.receipt(state === "done", PROSE));
}

export async function fillBacklog(tx: Transaction, setup: Setup, hundreds: number): Promise<void> {
  const random = seededRandom(1);
  const oneOf = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const ids = new Map(MIX.map(([state]) => [state, [] as string[]]));
  let number = 0;
  for (let hundred = 0; hundred < hundreds; hundred++) {
    for (const state of MIX.flatMap(([state, share]) => Array<WorkState>(share).fill(state))) {
      const [done = [], ready = []] = [ids.get("done"), ids.get("ready")];
      const after = Array.from({ length: Math.min(done.length, oneOf([0, 0, 1, 2])) }, () => oneOf(done));
      if (state === "waiting") after.push(oneOf(ready));
      const isReviewed = state !== "done" || random() < 0.5;
      const title = `Mend the checkout for order type ${++number}`;
      const defaults = {
        reviewer: isReviewed ? "person" as const : "self" as const,
        project: [undefined, ...PROJECTS][number % (PROJECTS.length + 1)],
      };
      const adding = { voice: PERSON, defaults, isOver: () => false };
      const { id } = await addTask(tx, { title, details: PROSE.repeat(2), after }, adding);
      await advance(
        state,
        isReviewed,
        () => workerNamed(tx, `worker ${number}`),
        async (voice, write) => commitDraft(tx, await loadMission(tx, id), { voice, setup }, write),
      );
      ids.get(state)?.push(id);
    }
  }
}
