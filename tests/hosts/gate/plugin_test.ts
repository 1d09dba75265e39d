import assert from "node:assert/strict";
import { laterRelease } from "../../support/releases.ts";
import { inEachHost } from "../rig/host.ts";
import { Installation, outcomesOf } from "../rig/installation.ts";

inEachHost("the plugin installs as printed, follows an upgrade and a resume, and is removed", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  const onboard = { mcp: "onboard", args: { name: "builder" } };
  const first = await host.run([onboard, { shell: "echo one" }]);
  const agent = await packr.onlyAgent();
  assert.deepEqual([agent.name, outcomesOf(agent)], ["builder", ["succeeded"]]);
  assert(first.resultOf(onboard).includes(agent.uuid), first.resultOf(onboard));
  assert.match(first.opening, /packr: no work is in hand/);
  assert.match(first.opening, /packr-missions/, "The model was not offered our Skills");

  const laterDigest = await packr.upgradeTo(laterRelease());
  const [status, identity] = [{ mcp: "vibepackr.setup.status" }, { mcp: "identity" }];
  const second = await host.run([status, identity, { shell: "echo two" }], { resume: true });
  assert(second.resultOf(status).includes(laterDigest), second.resultOf(status));
  assert(second.resultOf(identity).includes(agent.uuid), second.resultOf(identity));

  await packr.remove();
  const third = await host.run([{ shell: "echo three" }]);
  assert.doesNotMatch(third.opening, /no work is in hand|packr-missions|process_agent_update/);
  const kept = await packr.onlyAgent();
  assert.deepEqual([kept.uuid, outcomesOf(kept)], [agent.uuid, ["succeeded", "succeeded"]]);
});
