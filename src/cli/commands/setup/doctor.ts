import { diagnose } from "../../../install/diagnosis.ts";
import { checkProtocol } from "../../../mcp/self_connection.ts";
import { createToolbox } from "../../../toolsets/toolbox.ts";
import { defineCommand } from "../../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson, warnOfRefusal } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "It checks this program, so run the copy that the host runs.",
  example: "--registration /srv/packr/setup-1/registration.json",
  async run(values) {
    const checks = await diagnose(locationOf(values), (workspace) => checkProtocol(createToolbox(workspace)));
    const ok = checks.every((check) => check.ok);
    const rows = checks.map(({ ok, name, detail, error }) => [ok ? "ok" : "FAILED", name, error?.code ?? detail]);
    if (values.json) printJson({ ok, checks });
    else print(columns(rows));
    for (const { error } of checks) if (error) warnOfRefusal(error);
    return ok ? 0 : 1;
  },
});
