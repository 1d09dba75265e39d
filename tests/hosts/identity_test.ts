import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/program.ts";
import { inEachHost } from "./rig/host.ts";
import { Installation, outcomesOf } from "./rig/installation.ts";

inEachHost("a session keeps its agent through a compaction, a kill and a resume", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  await host.run([{ shell: "seq 2000" }]);
  const killWhen = eventually(() => existsSync(join(host.project, "started")));
  const steps = [{ shell: "false", fillsContext: true }, { shell: "touch started; sleep 2" }];
  const { requests } = await host.run(steps, { resume: true, killWhen });
  assert(requests.some(({ purpose }) => purpose === "summary"), "The host did not compact");
  const { uuid } = await packr.onlyAgent();

  const identity = { mcp: "identity" };
  const resumed = await host.run([identity], { resume: true });
  assert(resumed.resultOf(identity).includes(uuid), resumed.resultOf(identity));
  const outcomes = outcomesOf(await packr.onlyAgent());
  assert.deepEqual(outcomes.filter((outcome) => outcome !== "unknown"), ["succeeded", "failed"]);
});

inEachHost("a subagent is a child, with its own calls", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  const [asChild, asParent] = [{ mcp: "identity" }, { mcp: "identity" }];
  const turn = await host.run([{ shell: "true" }, { subagent: [{ shell: "false" }, asChild] }, asParent]);
  const agents = await packr.agents();
  const child = agents.find(({ parent_agent_id }) => parent_agent_id);
  const parent = agents.find(({ uuid }) => uuid === child?.parent_agent_id);
  assert(parent && agents.length === 2, JSON.stringify(agents));
  assert.equal(child.calls.filter(({ outcome }) => outcome === "failed").length, 1);
  assert(!outcomesOf(parent).includes("failed"));
  assert.match(turn.resultOf(asChild), new RegExp(`"uuid": ?"${child.uuid}"`));
  assert.match(turn.resultOf(asParent), new RegExp(`"uuid": ?"${parent.uuid}"`));
}, ["claude-code", "codex"]);

inEachHost("a subagent that the host does not tell apart works as its session's agent", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  await host.run([{ subagent: [{ shell: "false" }] }]);
  assert(outcomesOf(await packr.onlyAgent()).includes("failed"));
}, ["gemini"]);
