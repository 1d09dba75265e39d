import type { Setup } from "../config/setup.ts";
import type { Agent } from "../workflows/agents/agent_stream.ts";
import { standingOf } from "../workflows/verdicts/standing.ts";

/** Undefined while the verdict is `proceed`. */
export function verdictWarning(agent: Agent, setup: Setup): string | undefined {
  const { verdict, reasons, guidance, next_action } = standingOf(agent, setup);
  if (verdict === "proceed") return undefined;
  return [`packr verdict: ${verdict}.`, ...reasons, guidance, next_action].join(" ");
}

/** The texts that are there, one to a line. Undefined when there are none. */
export function asLines(...texts: (string | false | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}
