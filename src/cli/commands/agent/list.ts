import { agentOverviews, latestAgentOverviews } from "../../../workflows/verdicts/agent_overview.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson, styled } from "../../output.ts";
import { shortId, statusText, verdictText } from "./wording.ts";

const SHOWN_AGENTS = 50;

export const command = defineCommand({
  options: {
    all: { help: `Show more than the latest ${SHOWN_AGENTS}; --json always does` },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The most recently seen come first. Each session of a host with hooks is one agent.",
  example: "--workspace /srv/project",
  async run(values) {
    const { agents, total } = await withWorkspace(
      findLocation(values),
      ({ store, setup }) =>
        store.read(async (tx) => {
          if (!values.all && !values.json) return await latestAgentOverviews(tx, setup, SHOWN_AGENTS);
          const agents = await agentOverviews(tx, setup);
          return { agents, total: agents.length };
        }),
    );
    if (values.json) return printJson({ agents });
    if (agents.length === 0) return print("No agent has worked here yet.");

    const rows = agents.map((agent) => [
      shortId(agent.uuid),
      agent.name,
      statusText(agent),
      verdictText(agent),
      String(agent.tool_calls),
      agent.last_seen_at,
    ]);
    const headings = ["ID", "NAME", "STATUS", "VERDICT", "CALLS", "LAST SEEN"].map((text) => styled("strong", text));
    print(columns([headings, ...rows]));
    if (agents.length < total) print(`${total - agents.length} more; --all shows them.`);
  },
});
