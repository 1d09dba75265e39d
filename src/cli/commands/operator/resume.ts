import { withWorkspace } from "../../../workspace/workspace.ts";
import { agentNamed, operatorResume } from "../../../workflows/recovery/operator.ts";
import { dropReview } from "../../../workflows/recovery/reviews.ts";
import { defineCommand, statement } from "../../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { reason: { value: "TEXT", help: "Why, for the record" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details:
    "AGENT is a UUID, or the name of a paused agent. Its open review is closed. Only evidence from now on can pause it again.",
  example: `builder --reason "The test server was down" --workspace /srv/project`,
  async run(values, [name]) {
    const reason = statement("--reason", values.reason ?? "Resumed from the command line");
    const resumed = await withWorkspace(locationOf(values), ({ store }) =>
      store.write(async (tx) => {
        const agent = await agentNamed(tx, name as string);
        const { name: known, halt, review } = agent.state;
        const previous_status = !halt && review
          ? await dropReview(tx, agent).then(() => "under review")
          : await operatorResume(tx, agent, reason);
        return { agent_id: agent.id, name: known, previous_status };
      }));
    if (values.json) printJson(resumed);
    else print(`Resumed "${resumed.name}" (${resumed.agent_id}), which was ${resumed.previous_status}.`);
  },
});
