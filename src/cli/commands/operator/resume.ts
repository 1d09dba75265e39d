import { agentNamed, resumeOrCloseReview } from "../../../workflows/recovery/operator.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, statement } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { reason: { value: "TEXT", help: "Why, for the record" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details:
    "AGENT is a name, or a UUID or its start. Its open review is closed. Only evidence from now on can pause it again.",
  example: `builder --reason "The test server was down" --workspace /srv/project`,
  async run(values, [name]) {
    const reason = statement("--reason", values.reason ?? "Resumed from the command line");
    const resumed = await withWorkspace(findLocation(values), ({ store }) =>
      store.write(async (tx) => {
        const agent = await agentNamed(tx, name as string);
        const previous_status = await resumeOrCloseReview(tx, agent, reason);
        return { agent_id: agent.id, name: agent.state.name, previous_status };
      }));
    if (values.json) printJson(resumed);
    else print(`Resumed "${resumed.name}" (${resumed.agent_id}), which was ${resumed.previous_status}.`);
  },
});
