import { findPlaces } from "../../../domain/missions/work_queries.ts";
import type { Transaction } from "../../../store/store.ts";
import {
  type AgentOverview,
  agentOverviews,
  latestAgentOverviews,
} from "../../../workflows/verdicts/agent_overview.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson, styled } from "../../output.ts";
import { shortId, statusText, verdictText } from "./wording.ts";

const SHOWN_AGENTS = 50;
const SHOWN_TASKS = 5;

async function withOpenWork(tx: Transaction, agent: AgentOverview): Promise<AgentOverview & { tasks: string[] }> {
  return { ...agent, tasks: (await findPlaces(tx, { holder: agent.uuid }, SHOWN_TASKS)).map(({ id }) => id) };
}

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
          const all = values.all || values.json ? await agentOverviews(tx, setup) : undefined;
          const { agents, total } = all
            ? { agents: all, total: all.length }
            : await latestAgentOverviews(tx, setup, SHOWN_AGENTS);
          return { agents: await Array.fromAsync(agents, (agent) => withOpenWork(tx, agent)), total };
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
      agent.project ?? "-",
      agent.tasks.join(", ") || "-",
    ]);
    const headings = ["ID", "NAME", "STATUS", "VERDICT", "CALLS", "LAST SEEN", "PROJECT", "TASK"].map((text) =>
      styled("strong", text)
    );
    print(columns([headings, ...rows]));
    if (agents.length < total) print(`${total - agents.length} more; --all shows them.`);
  },
});
