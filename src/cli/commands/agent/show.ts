import { findAgent } from "../../../workflows/agents/find_agent.ts";
import { agentOverview, latestCalls } from "../../../workflows/verdicts/agent_overview.ts";
import { standingOf } from "../../../workflows/verdicts/standing.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";
import { AGENT_OPERAND, statusText, verdictText } from "./wording.ts";

export const command = defineCommand({
  operands: ["AGENT"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: `${AGENT_OPERAND} Calls are listed oldest first; their arguments are never stored.`,
  example: "builder --workspace /srv/project",
  async run(values, [name]) {
    const shown = await withWorkspace(findLocation(values), ({ store, setup }) =>
      store.read(async (tx) => {
        const agent = await findAgent(tx, name as string);
        const { operator_command } = standingOf(agent, setup);
        return { ...agentOverview(agent, setup), operator_command, calls: await latestCalls(tx, agent) };
      }));
    if (values.json) return printJson(shown);

    const fields = {
      Agent: `${shown.name} (${shown.uuid})`,
      Model: shown.model_type,
      Host: shown.host,
      Parent: shown.parent_agent_id,
      Status: `${statusText(shown)}, last seen ${shown.last_seen_at}`,
      Verdict: [verdictText(shown), shown.reasons.join(" ")].filter(Boolean).join(": "),
    };
    print(columns(Object.entries(fields).flatMap(([label, value]) => value ? [[label, value]] : [])));
    if (shown.operator_command) print(`To resume it, run: ${shown.operator_command}`);
    if (shown.calls.length === 0) return print("\nNo tool call is on record.");
    const rows = shown.calls.map(({ at, tool, outcome, seen_by }) => [at, tool, outcome, seen_by]);
    print("\n" + columns([["TIME", "TOOL", "OUTCOME", "SEEN BY"], ...rows]));
  },
});
