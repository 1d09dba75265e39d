import assert from "node:assert/strict";
import { inEachHost } from "../rig/host.ts";
import { Installation, outcomesOf } from "../rig/installation.ts";

/** Makes a step that is played only once both sessions have asked for theirs, so that their calls overlap. */
function meetingPoint() {
  const { promise, resolve } = Promise.withResolvers();
  let arrivals = 0;
  return (step) => async () => {
    if (++arrivals === 2) resolve();
    await promise;
    return step;
  };
}

inEachHost("two sessions at once in one project stay two agents", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  const [onboarding, working, asking] = [meetingPoint(), meetingPoint(), meetingPoint()];
  async function session(name, shell) {
    const identity = asking({ mcp: "identity" });
    const onboard = onboarding({ mcp: "onboard", args: { name } });
    const turn = await host.run([onboard, working({ shell }), identity]);
    assert.match(turn.resultOf(onboard), /"uuid"/);
    return turn.resultOf(identity);
  }
  const identities = await Promise.all([session("first", "true"), session("second", "false")]);

  const agents = (await packr.agents()).sort((a, b) => a.name.localeCompare(b.name));
  assert.deepEqual(agents.map((agent) => [agent.name, agent.parent_agent_id, outcomesOf(agent)]), [
    ["first", undefined, ["succeeded"]],
    ["second", undefined, ["failed"]],
  ]);
  agents.forEach(({ uuid }, index) => assert(identities[index].includes(uuid), identities[index]));
});
