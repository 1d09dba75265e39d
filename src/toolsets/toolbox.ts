import { Refusal } from "../platform/refusal.ts";
import { clip } from "../platform/text.ts";
import { enabledGroups, type Setup } from "../config/setup.ts";
import type { VerifiedWorkspace } from "../install/verified_workspace.ts";
import { LISTED_TOOLS } from "../tools/listed_tools.ts";
import { type ListedTool, underscored } from "../tools/listing.ts";
import { type Profile, shownTools } from "../tools/profiles.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Runner } from "./runner.ts";
import { wayToUnlistedTools, withWayToUnlistedTools } from "./unlisted_tools.ts";

const MAX_QUOTED_NAME_CHARS = 100;

/** Without a registration the adapter offers only its status tool, which says what is missing. */
function needsRegistration({ name, group }: ListedTool): boolean {
  return group === "adapter" && name !== "vibepackr.setup.status";
}

function offeredTools(setup: Setup): ListedTool[] {
  const groups = enabledGroups(setup);
  const enabled = LISTED_TOOLS.filter(({ group }) => groups.includes(group));
  return setup.registration ? enabled : enabled.filter((tool) => !needsRegistration(tool));
}

function unknownTool(name: string, { registration }: Setup): Refusal {
  const message = `This workspace offers no tool named "${clip(name, MAX_QUOTED_NAME_CHARS)}"`;
  if (registration || !name.startsWith("vibepackr")) return new Refusal("UNKNOWN_TOOL", message);
  const next_action = "The adapter's tools need --registration instead of --workspace.";
  return new Refusal("UNKNOWN_TOOL", message, { next_action });
}

export function createToolbox(workspace: VerifiedWorkspace, profile: Profile = "full"): Toolbox {
  const offered = offeredTools(workspace.setup);
  const byName = new Map(offered.flatMap((tool) => [[tool.name, tool], [underscored(tool.name), tool]]));
  // Loaded at the first call, so that the handshake and tools/list do not wait for the handlers.
  let runner: Promise<Runner> | undefined;
  return {
    profile,
    shown: shownTools(offered, profile),
    withWayToTools: (text) => profile === "full" ? text : withWayToUnlistedTools(text, workspace.setup),
    find(name) {
      const tool = byName.get(name);
      if (!tool) throw unknownTool(name, workspace.setup);
      return tool;
    },
    async call(tool, args, host = {}) {
      runner ??= import("./runner.ts").then(({ createRunner }) => createRunner({ ...workspace, offered }));
      const run = await runner;
      const result = await run(tool, args, host);
      const unlisted_tools = profile === "compact" && wayToUnlistedTools(result.body, workspace.setup);
      return unlisted_tools ? { ...result, body: { ...result.body, unlisted_tools } } : result;
    },
  };
}
