import type { ListedTool } from "./listing.ts";

/** How much of the tool list a host is shown. A tool that is not listed can still be called. */
export const PROFILES = ["compact", "full"] as const;
export type Profile = typeof PROFILES[number];

/** Doing work, and all that a verdict asks for: a paused agent may be denied the shell that reaches the others. */
export const EVERYDAY_TOOLS = ["task", "onboard", "process_agent_update", "outcome_event", "self_recovery"];

/** A tool as `tools/list` shows it. */
export type ShownTool = Omit<ListedTool, "outputSchema"> & Partial<Pick<ListedTool, "outputSchema">>;

/** Leaves out the output schema, and the second of two proofs, which is still accepted. */
function abridged({ inputSchema, ...tool }: ListedTool): ShownTool {
  const { continuity_token: _, ...properties } = inputSchema.properties ?? {};
  return { ...tool, inputSchema: { ...inputSchema, properties }, outputSchema: undefined };
}

export function shownTools(offered: readonly ListedTool[], profile: Profile): readonly ShownTool[] {
  return profile === "full" ? offered : offered.filter(({ name }) => EVERYDAY_TOOLS.includes(name)).map(abridged);
}

/** The options that pass a profile on to `serve` or `hook`. */
export function profileArguments(profile: Profile): string[] {
  return profile === "full" ? [] : ["--profile", profile];
}
