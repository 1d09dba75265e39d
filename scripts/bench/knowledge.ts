import { join } from "node:path";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { storeNote } from "../../src/domain/knowledge/notes.ts";
import { launchOf } from "../../src/platform/program.ts";
import { loadSetup } from "../../src/config/setup.ts";
import { connect } from "../driver/client.ts";
import { seededRandom } from "../driver/random.ts";
import { compare, medians } from "./measure.ts";
import type { Bench } from "./peers.ts";

const NOTES = 100_000;
const WARM_UP = 300;
const VOCABULARY = 20_000;
const random = seededRandom(1);

/** Twelve words whose frequencies fall off as in real text, and one that no other note has. */
function summaryOf(number: number): string {
  const words = Array.from({ length: 12 }, () => `w${Math.floor(VOCABULARY ** random())}`);
  return `${words.join(" ")} ticket${number}x`;
}

async function seed(workspace: string, summaries: string[]): Promise<void> {
  const { store } = openWorkspace(await loadSetup({ workspace, settings: undefined }));
  await store.write(async (tx) => {
    for (const summary of summaries) {
      await storeNote(tx, { uuid: "bench", name: "bench" }, {
        summary,
        discovery_type: "note",
        tags: [],
        status: "open",
      });
    }
  });
  await store.close();
}

export async function benchKnowledge({ program, folder, memoryServer }: Bench): Promise<void> {
  const [workspace, memoryFile] = [join(folder, "notes"), join(folder, "memory.jsonl")];
  const summaries = Array.from({ length: NOTES }, (_, number) => summaryOf(number));
  const entityOf = (summary: string): object => ({
    name: crypto.randomUUID(),
    entityType: "note",
    observations: [summary],
  });
  await seed(workspace, summaries);
  Deno.writeTextFileSync(
    memoryFile,
    summaries.map((one) => JSON.stringify({ type: "entity", ...entityOf(one) })).join("\n"),
  );
  await using ours = await connect(launchOf(program, ["--workspace", workspace]));
  await using peer = await connect(memoryServer(memoryFile));
  await ours.call("onboard", { name: "bench" });

  let written = NOTES;
  const query = (): string => summaries[Math.floor(random() * NOTES)]?.split(" ").slice(-2).join(" ") as string;
  const write = (): Promise<unknown> => ours.call("leave_note", { summary: summaryOf(written++) });
  const search = async (): Promise<void> => {
    const { count } = await ours.call("search_knowledge_graph", { query: query() });
    if (count !== 1) throw new Error(`A search found ${count} notes`);
  };
  await medians(WARM_UP, { write, search });
  // Not in turns: the peer's garbage collection outlasts its answer, and would be timed as ours.
  const mine = await medians(WARM_UP, { write, search });
  const theirs = await medians(9, {
    write: () => peer.call("create_entities", { entities: [entityOf(summaryOf(written++))] }),
    search: () => peer.call("search_nodes", { query: query() }),
  });
  compare("Note write at 100,000 notes", mine.write, "server-memory", theirs.write);
  compare("Selective search at 100,000 notes", mine.search, "server-memory", theirs.search);
}
