import { withWorkspace } from "../../../workspace/workspace.ts";
import { agentNamed, GRANT_MINUTES, grantCode } from "../../../workflows/recovery/operator.ts";
import { refuseIfPausedByPerson } from "../../../workflows/recovery/person_pause.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson, warn } from "../../output.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "AGENT is a name, or a UUID or its start.",
  example: "builder --workspace /srv/project",
  async run(values, [name]) {
    const operator_code = await withWorkspace(findLocation(values), ({ store, setup }) =>
      store.write(async (tx) => {
        const agent = await agentNamed(tx, name as string);
        refuseIfPausedByPerson(agent, setup);
        return await grantCode(tx, agent);
      }));
    if (values.json) return printJson({ operator_code, valid_minutes: GRANT_MINUTES });
    print(operator_code);
    warn(
      `The agent passes this to operator_resume_agent as operator_code. It works once, within ${GRANT_MINUTES} minutes.`,
    );
  },
});
