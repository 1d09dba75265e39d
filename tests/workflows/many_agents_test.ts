import assert from "node:assert/strict";
import { join } from "node:path";
import { loadSetup } from "../../src/config/setup.ts";
import { reserve } from "../../src/domain/operations/journal.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { appendAgentEvent } from "../../src/workflows/agents/agent_stream.ts";
import { createAgent } from "../../src/workflows/agents/create_agent.ts";
import { findAgent } from "../../src/workflows/agents/find_agent.ts";
import { stuckPage } from "../../src/workflows/attention/stuck_agents.ts";
import { eachUnfinishedWork } from "../../src/workflows/attention/unfinished_work.ts";
import { pauseByPerson } from "../../src/workflows/recovery/person_pause.ts";
import { hasActiveReviewer } from "../../src/workflows/recovery/reviews.ts";
import { latestAgentOverviews } from "../../src/workflows/verdicts/agent_overview.ts";
import { scratch } from "../support/program.ts";

const AGENTS = 300;

/** How many stored states the work reads. */
async function statesRead(tx, work) {
  let states = 0;
  const counter = {
    transformQuery: ({ node }) => node,
    transformResult({ result }) {
      states += result.rows.filter((row) => "state" in row).length;
      return result;
    },
  };
  await work({ ...tx, db: tx.db.withPlugin(counter) });
  return states;
}

Deno.test("among many agents", async (test) => {
  const workspace = scratch();
  const setup = await loadSetup({ workspace });
  const store = await openSqlite(join(workspace, "journal.db"));
  await store.write(async (real) => {
    const at = (seconds) => ({ ...real, now: () => seconds });
    const agents = [];
    for (let number = 0; number < AGENTS; number++) {
      agents.push(await createAgent(at(1000 + number), { name: number === 7 ? "seven" : "a", model_type: "any" }));
    }
    const [paused, idle, owner] = agents;
    await appendAgentEvent(at(1000), paused, { kind: "halted", verdict: "pause", reasons: [], origin: paused.id });
    await appendAgentEvent(at(1000), idle, { kind: "presence", presence: "idle" });
    await reserve(at(1000), "lost", { tool: "any", request: {}, identity: "lost", by: owner.id });
    // The last ten have been seen within half an hour.
    const tx = at(1000 + AGENTS - 11 + 1800);

    await test.step("the pages of stuck agents list each once, in order", async () => {
      const pages = [await stuckPage(tx, 30, undefined, setup)];
      while (pages.at(-1).next_cursor) pages.push(await stuckPage(tx, 30, pages.at(-1).next_cursor, setup));
      const silent = agents.slice(3, -10).map(({ id }) => id).sort().map((id) => [id, "silent"]);
      assert.equal(pages.length, 2);
      assert.deepEqual(
        pages.flatMap(({ stuck_agents }) => stuck_agents).map(({ uuid, reason }) => [uuid, reason]),
        [[paused.id, "paused"], [owner.id, "uncertain_operation"], ...silent],
      );
    });

    await test.step("a reviewer is available only if one was seen lately", async () => {
      const lastSeen = 1000 + AGENTS - 1;
      assert.equal(await hasActiveReviewer(at(lastSeen + 1800), paused), true);
      assert.equal(await hasActiveReviewer(at(lastSeen + 1800), agents.at(-1)), false);
      assert.equal(await hasActiveReviewer(at(lastSeen + 1801), paused), false);
    });

    await test.step("a lookup reads the states of few", async () => {
      const lookups = {
        stuck: (tx) => stuckPage(tx, 30, undefined, setup),
        reviewer: (tx) => hasActiveReviewer({ ...tx, now: () => 1e6 }, paused),
        name: (tx) => findAgent(tx, "seven"),
        latest: (tx) => latestAgentOverviews(tx, setup, 5),
        unfinished: (tx) => Array.fromAsync(eachUnfinishedWork(tx, owner.id)),
        pause: (tx) => pauseByPerson(tx, agents[7], undefined),
      };
      for (const [name, lookup] of Object.entries(lookups)) assert(await statesRead(tx, lookup) < 10, name);
    });
  }).finally(() => store.close());
});
