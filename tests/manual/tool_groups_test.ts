// The pages on missions, the record, governance, verdicts, the adapter and integration analysis.
import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "../../scripts/driver/client.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { DEFAULT_POLICY } from "../../src/config/policy.ts";
import { ATTENTION_TITLES } from "../../src/workflows/attention/attention_item.ts";
import { launch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { playCalls } from "./agent_calls.ts";
import { blocksOf, terminal } from "./examples.ts";

const textOf = (path) => Deno.readTextFileSync(join(PROJECT_ROOT, path));

function rowsUnder(page, heading) {
  const section = textOf(page).split(`# ${heading}\n`)[1].split("\n#")[0];
  return [...section.matchAll(/^\| `(\w+)` \| (.*?) \|/gm)].map(([, name, second]) => [name, second]);
}

for (const page of ["docs/missions.md", "docs/governance.md", "docs/reference/verdicts.md"]) {
  Deno.test(`the agents of ${page} get the answers that it shows`, () => playCalls(page, terminal().where));
}

Deno.test("a person's rejection in docs/reference/record.md grades the agent's claim", async () => {
  const { where, follow } = terminal();
  await playCalls("docs/reference/record.md", where);
  await follow(blocksOf("docs/reference/record.md", "console")[0]);
});

for (const page of ["docs/adapter.md", "docs/reference/integration.md"]) {
  Deno.test(`the commands of ${page} print what it shows`, async () => {
    const { folder, follow } = terminal();
    writeFiles(folder, { "examples/billing.yaml": textOf("examples/billing.yaml") });
    await follow(blocksOf(page, "console").join(""));
  });
}

Deno.test("the manual lists every threshold with its default, and every kind of entry in status", () => {
  const thresholds = rowsUnder("docs/reference/verdicts.md", "Thresholds").map((
    [name, value],
  ) => [name, Number(value)]);
  assert.deepEqual(Object.fromEntries(thresholds), DEFAULT_POLICY);
  assert.deepEqual(
    rowsUnder("docs/reference/record.md", "Status").map(([kind]) => kind),
    Object.keys(ATTENTION_TITLES),
  );
});

Deno.test("status has no entry for work that awaits an agent, work not started, or an agent under guidance", async () => {
  const { where, type } = terminal();
  await playCalls("docs/reference/verdicts.md", where);
  await using agent = await connect(launch(...where));
  await agent.call("task", { action: "start", mission_id: "first", title: "First", reviewer: "agent" });
  await agent.call("task", { action: "finish", summary: "Done." });
  await agent.call("task", { action: "add", title: "Second", after: ["first"] });
  await agent.call("task", { action: "add", title: "Third" });
  assert.equal(
    await type("packr-agent-mcp status --workspace /srv/project"),
    "Nothing needs attention.\n\nWork: 1 in review, 1 ready, 1 waiting.\n",
  );
});

Deno.test("a pause passes only to later children, and they share one trial with their parent", async () => {
  await using server = await connect(launch(...terminal().where));
  async function onboard(name, parent?) {
    const { uuid, client_session_id } = await server.call("onboard", {
      name,
      force_new: true,
      parent_agent_id: parent,
    });
    return { uuid, call: (tool, args = {}) => server.call(tool, { client_session_id, ...args }) };
  }
  const verdictOf = async (agent) => (await agent.call("get_governance_metrics")).verdict;
  const getsTrial = async (agent) =>
    (await agent.call("self_recovery", { reflection: "I repeated a call." })).next_action.includes("on trial");

  const parent = await onboard("parent");
  const earlier = await onboard("earlier", parent.uuid);
  const recent_tool_results = Array(5).fill({ tool: "bash", is_bad: true, call_digest: "npm test" });
  await parent.call("process_agent_update", { response_text: "Again.", recent_tool_results });
  const [first, second] = [await onboard("first", parent.uuid), await onboard("second", parent.uuid)];
  assert.deepEqual([await verdictOf(earlier), await verdictOf(first)], ["proceed", "pause"]);

  assert(await getsTrial(first));
  for (const other of [parent, second, await onboard("late", first.uuid)]) assert(!await getsTrial(other));
});
