import { canonicalJson } from "../../platform/digest.ts";
import type { DerivedTable } from "../../store/derived.ts";
import { pages } from "../../store/pages.ts";
import type { Transaction } from "../../store/store.ts";
import { listStreams } from "../../store/streams.ts";
import { addQueueOrder } from "../../store/work_tables.ts";
import { type MissionStream, missionStreams } from "./journal.ts";
import type { MissionState } from "./state.ts";
import { indexWork, notDoneAmong, workRowOf } from "./work_index.ts";

function missionIds(tx: Transaction) {
  return tx.db.selectFrom("streams").select("id").where("kind", "=", missionStreams.name);
}

async function* problems(tx: Transaction): AsyncGenerator<string> {
  const links = await tx.db.selectFrom("work_order").selectAll().execute();
  const unexplained = new Set(links.map(({ id, after_id }) => JSON.stringify([id, after_id])));
  const readPage = (last: MissionStream | undefined, limit: number): Promise<MissionStream[]> =>
    listStreams(tx, missionStreams, last?.id ?? "", limit);
  for await (const missions of pages(readPage)) {
    const rows = await tx.db.selectFrom("work").selectAll().where("id", "in", missions.map(({ id }) => id)).execute();
    const rowsById = new Map(rows.map((row) => [row.id, canonicalJson(row)]));
    for (const { id, state } of missions) {
      const after = state.task?.after ?? [];
      const expected = workRowOf(id, state, (await notDoneAmong(tx, after)).length);
      const unlinked = after.filter((after_id) => !unexplained.delete(JSON.stringify([id, after_id])));
      if (rowsById.get(id) === canonicalJson(expected) && unlinked.length === 0) continue;
      yield `mission ${JSON.stringify(id)} is ${rowsById.has(id) ? "listed wrongly" : "not listed"}`;
    }
  }
  for (const link of unexplained) yield `the order ${link} is listed, but no task has it`;
  const strays = await tx.db.selectFrom("work").select("id").except(missionIds(tx)).execute();
  for (const { id } of strays) yield `mission ${JSON.stringify(id)} is listed, but has no events`;
}

async function clear(tx: Transaction): Promise<void> {
  for (const table of ["work", "work_order"]) await tx.db.schema.dropTable(table).ifExists().execute();
  await addQueueOrder(tx.db, tx);
}

/** The index of missions and tasks by their state. It can be filled in any order. */
export const workTable: DerivedTable<MissionState> = {
  name: "work",
  source: missionStreams,
  clear,
  put: indexWork,
  fillingOrder: async (tx) => (await missionIds(tx).execute()).map(({ id }) => id),
  problems,
};
