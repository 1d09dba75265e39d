import { Refusal } from "../platform/refusal.ts";
import { clip } from "../platform/text.ts";
import { enabledGroups, type Setup } from "../config/setup.ts";
import { type Release, verifySetup } from "../install/verification.ts";
import { LISTED_TOOLS } from "../tools/listed_tools.ts";
import { type ListedTool, underscored } from "../tools/listing.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Runner } from "./runner.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";

export interface VerifiedWorkspace extends Workspace {
  release: Release | undefined;
}

/** The program is verified before the workspace is touched. */
export function openVerified(setup: Setup, programDigest?: string): VerifiedWorkspace {
  const release = verifySetup(setup, programDigest);
  return { ...openWorkspace(setup), release };
}

function offeredTools(setup: Setup): ListedTool[] {
  const groups = enabledGroups(setup);
  return LISTED_TOOLS.filter(({ name, group }) =>
    groups.includes(group) && (setup.registration || group !== "adapter" || name === "vibepackr.setup.status")
  );
}

export function createToolbox(workspace: VerifiedWorkspace): Toolbox {
  const offered = offeredTools(workspace.setup);
  const byName = new Map(offered.flatMap((tool) => [[tool.name, tool], [underscored(tool.name), tool]]));
  // Loaded at the first call, so that the handshake and tools/list do not wait for the handlers.
  let runner: Promise<Runner> | undefined;
  return {
    offered,
    find(name) {
      const tool = byName.get(name);
      if (tool) return tool;
      const unregistered = name.startsWith("vibepackr") && !workspace.setup.registration;
      const advice = unregistered
        ? { next_action: "The adapter's tools need --registration instead of --workspace." }
        : {};
      throw new Refusal("UNKNOWN_TOOL", `This workspace offers no tool named "${clip(name, 100)}"`, advice);
    },
    async call(tool, args, host = {}) {
      runner ??= import("./runner.ts").then(({ createRunner }) => createRunner({ ...workspace, offered }));
      return (await runner)(tool, args, host);
    },
  };
}
