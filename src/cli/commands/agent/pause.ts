import { ACTIVE, loadAgent } from "../../../workflows/agents/agent_stream.ts";
import { findAgent } from "../../../workflows/agents/find_agent.ts";
import { pauseByPerson } from "../../../workflows/recovery/person_pause.ts";
import { standingOf } from "../../../workflows/verdicts/standing.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { AGENT_OPERAND, agentLabel } from "./wording.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { reason: { value: "TEXT", help: "Why; the agent is told" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: `${AGENT_OPERAND} Of several with one name, the active one is meant. Only agent resume lifts this pause.`,
  example: `builder --reason "Wait for the release"`,
  async run(values, [name]) {
    const reason = values.reason && statement("--reason", values.reason);
    const paused = await withWorkspace(findLocation(values), ({ store, setup }) =>
      store.write(async (tx) => {
        const agent = await findAgent(tx, name as string, ACTIVE);
        const descendants = await pauseByPerson(tx, agent, reason);
        const { operator_command } = standingOf(await loadAgent(tx, agent.id), setup);
        const children = descendants.map(({ id }) => id);
        return { agent_id: agent.id, name: agent.state.name, status: "paused", children, operator_command };
      }));
    if (values.json) return printJson(paused);
    const { length } = paused.children;
    const family = length === 0 ? "" : `, and its ${length === 1 ? "child" : `${length} children`}`;
    print(`Paused ${agentLabel(paused)}${family}.`);
    print("It can start no new work. Its edits and commands are denied only by hooks that have --enforce.");
    print(`To resume it, run: ${paused.operator_command}`);
  },
});
