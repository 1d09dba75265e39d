import { agentOverviews } from "../../../workflows/verdicts/agent_overview.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";

const SHOWN_AGENTS = 50;
const SHORT_ID_CHARS = 8;

export const command = defineCommand({
  options: {
    all: { help: `Show more than the latest ${SHOWN_AGENTS}; --json always does` },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The most recently seen come first. Each session of a host with hooks is one agent.",
  example: "--workspace /srv/project",
  async run(values) {
    const agents = await withWorkspace(
      findLocation(values),
      ({ store, setup }) => store.read((tx) => agentOverviews(tx, setup)),
    );
    if (values.json) return printJson({ agents });
    if (agents.length === 0) return print("No agent has worked here yet.");

    const shown = values.all ? agents : agents.slice(0, SHOWN_AGENTS);
    const rows = shown.map(({ uuid, name, status, verdict, tool_calls, last_seen_at }) => [
      uuid.slice(0, SHORT_ID_CHARS),
      name,
      status,
      verdict,
      String(tool_calls),
      last_seen_at,
    ]);
    print(columns([["ID", "NAME", "STATUS", "VERDICT", "CALLS", "LAST SEEN"], ...rows]));
    if (shown.length < agents.length) print(`${agents.length - shown.length} more; --all shows them.`);
  },
});
