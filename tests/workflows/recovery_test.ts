import assert from "node:assert/strict";
import { join } from "node:path";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { appendAgentEvent, loadAgent } from "../../src/workflows/agents/agent_stream.ts";
import { createAgent } from "../../src/workflows/agents/create_agent.ts";
import { agentNamed, grantCode, isGranted, operatorResume } from "../../src/workflows/recovery/operator.ts";
import { scratch } from "../support/program.ts";

/** Runs the work in a transaction of a new store that holds one paused agent, named "origin". */
async function withPausedAgent(work) {
  const store = await openSqlite(join(scratch(), "journal.db"));
  await store.write(async (tx) => {
    const agent = await createAgent(tx, { name: "origin", model_type: "any" }, ["origin"]);
    await work(
      tx,
      await appendAgentEvent(tx, agent, { kind: "halted", verdict: "pause", reasons: [], origin: agent.id }),
    );
  }).finally(() => store.close());
}

Deno.test("a grant lasts fifteen minutes", () =>
  withPausedAgent(async (tx, agent) => {
    const code = await grantCode({ ...tx, now: () => 1000 }, agent);
    const { halt } = (await loadAgent(tx, agent.id)).state;
    assert.deepEqual([1899, 1900].map((now) => isGranted(halt, code, now)), [true, false]);
  }));

Deno.test("an agent that is found by its name is locked", () =>
  withPausedAgent(async (tx, agent) => {
    const locked = [];
    await agentNamed({ ...tx, lock: (_kind, id) => locked.push(id) }, "origin");
    assert(locked.includes(agent.id));
  }));

Deno.test("a resume reads each heir a fixed number of times", () =>
  withPausedAgent(async (tx, origin) => {
    const heirs = [];
    while (heirs.length < 60) {
      const parent = heirs.length % 3 ? heirs.at(-1) : origin;
      heirs.push(await createAgent(tx, { name: "heir", model_type: "any" }, ["heir"], parent));
    }
    let rowsRead = 0;
    const counter = {
      transformQuery: ({ node }) => node,
      transformResult({ result }) {
        rowsRead += result.rows.length;
        return result;
      },
    };
    await operatorResume({ ...tx, db: tx.db.withPlugin(counter) }, origin, "Fixed");
    assert(rowsRead < 5 * heirs.length, `${rowsRead} rows were read`);
    for (const { id } of heirs) assert.equal((await loadAgent(tx, id)).state.halt, undefined);
  }));
