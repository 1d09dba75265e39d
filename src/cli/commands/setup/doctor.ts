import { proveGate } from "../../../hooks/gate_proof.ts";
import { type Check, diagnose } from "../../../install/diagnosis.ts";
import { checkProtocol } from "../../../mcp/self_connection.ts";
import { createToolbox } from "../../../toolsets/toolbox.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson, warn, warnOfRefusal } from "../../output.ts";

function statusOf({ ok, advice }: Check): string {
  if (!ok) return "FAILED";
  return advice ? "WARNING" : "ok";
}

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details:
    "It checks this program, so run the copy that the host runs. In a project, it says which checks are in force.",
  example: "--installation /srv/packr",
  async run(values) {
    const checks = await diagnose(
      findLocation(values),
      (workspace) => checkProtocol(createToolbox(workspace)),
      proveGate,
    );
    const ok = checks.every((check) => check.ok);
    const rows = checks.map((check) => [statusOf(check), check.name, check.error?.code ?? check.detail]);
    if (values.json) printJson({ ok, checks });
    else print(columns(rows));
    for (const { error, advice } of checks) {
      if (error) warnOfRefusal(error);
      if (advice) warn(`Next: ${advice}`);
    }
    return ok ? 0 : 1;
  },
});
