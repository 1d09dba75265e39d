import { HALTED } from "../../../workflows/agents/agent_stream.ts";
import { descendantsOf } from "../../../workflows/agents/descendants.ts";
import { agentNamed, resumeOrCloseReview } from "../../../workflows/recovery/operator.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { AGENT_OPERAND, agentLabel } from "./wording.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { reason: { value: "TEXT", help: "Why, for the record" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: `${AGENT_OPERAND} Children that share its pause are resumed too, and its open review is closed. ` +
    "Only evidence from now on can pause it again.",
  example: `builder --reason "The test server was down"`,
  async run(values, [name]) {
    const reason = statement("--reason", values.reason ?? "Resumed from the command line");
    const resumed = await withWorkspace(findLocation(values), ({ store }) =>
      store.write(async (tx) => {
        const agent = await agentNamed(tx, name as string);
        const previous_status = await resumeOrCloseReview(tx, agent, reason);
        const halted = await descendantsOf(tx, agent, HALTED);
        const children_still_paused = halted.map(({ id, state }) => ({ agent_id: id, name: state.name }));
        return { agent_id: agent.id, name: agent.state.name, previous_status, children_still_paused };
      }));
    if (values.json) return printJson(resumed);
    print(`Resumed ${agentLabel(resumed)}, which was ${resumed.previous_status}.`);
    for (const child of resumed.children_still_paused) {
      print(`Its child ${agentLabel(child)} is under another pause, which stands.`);
    }
  },
});
