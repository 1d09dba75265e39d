import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { loadMission } from "../../src/domain/missions/journal.ts";
import { ensureDirectory } from "../../src/platform/private_files.ts";
import { launchOf } from "../../src/platform/program.ts";
import type { Transaction } from "../../src/store/store.ts";
import { commitDraft } from "../../src/workflows/missions/commit_events.ts";
import { PERSON } from "../../src/workflows/tasks/person_acts.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { launchChromium } from "../driver/chromium.ts";
import { runToEnd } from "../driver/command.ts";
import { fillBacklog } from "./seeded_tasks.ts";
import { compare, elapsedMs, medianOf, row } from "./measure.ts";
import type { Bench } from "./peers.ts";

const ROUNDS = 5;
const NOTE = "The second request still times out for customers with several addresses.";

async function countEvents(tx: Transaction): Promise<number> {
  const query = tx.db.selectFrom("events").select(({ fn }) => fn.countAll().as("count"));
  return Number((await query.executeTakeFirstOrThrow()).count);
}

/** A backlog, with notes added until it has ten events a task. */
async function writeReport({ program, folder }: Bench, hundreds: number): Promise<{ path: string; ms: number }> {
  const workspace = join(folder, `report-${hundreds}`);
  ensureDirectory(workspace);
  await withWorkspace({ workspace, settings: undefined }, ({ store, setup }) =>
    store.write(async (tx) => {
      await fillBacklog(tx, setup, hundreds);
      const ready = await tx.db.selectFrom("work").select("id").where("state", "=", "ready").execute();
      const notesEach = Math.ceil((hundreds * 1000 - await countEvents(tx)) / ready.length);
      for (const { id } of ready) {
        await commitDraft(tx, await loadMission(tx, id), { voice: PERSON, setup }, (draft) => {
          for (let count = 0; count < notesEach; count++) draft.note(NOTE);
        });
      }
    }), "work");
  const path = `${workspace}.html`;
  const ms = await elapsedMs(async () => {
    const { code, stdout, stderr } = await runToEnd(
      launchOf(program, ["report", "--out", path, "--workspace", workspace]),
    );
    if (code !== 0 || stdout.includes("did not fit")) throw new Error(stdout + stderr);
  });
  return { path, ms };
}

/** From opening the file until its overview shows and, if there is a query, until a search of everything has answered. */
async function msToUse(browser: Browser, path: string, query?: string): Promise<number> {
  await using page = await browser.newPage();
  return await elapsedMs(async () => {
    await page.goto(pathToFileURL(path).href);
    await page.getByText("What was done, and on whose word").waitFor();
    if (query === undefined) return;
    await page.getByLabel("Search everything").fill(query);
    await page.getByText(/^\d+ of .* things/).waitFor();
  });
}

export async function benchReport(bench: Bench): Promise<void> {
  const [small, large] = [await writeReport(bench, 1), await writeReport(bench, 100)];
  const size = `${Math.round(Deno.statSync(large.path).size / 1e6)} MB`;
  row("Writing the report of 10,000 tasks and 100,000 events", `${Math.round(large.ms)} ms, ${size}`);
  await using browser = await launchChromium();
  for (
    const [measure, query] of [["Opening it in Chromium"], ["Opening it and searching it all", '"type 99" checkout']]
  ) {
    const ms = await medianOf(ROUNDS, {
      small: () => msToUse(browser, small.path, query),
      large: () => msToUse(browser, large.path, query),
    });
    compare(measure as string, ms.large, "at 100", ms.small);
  }
}
