import { callDigest, comparableOutput } from "../domain/governance/loops.ts";
import { sha256 } from "../platform/digest.ts";
import type { DigestedCall } from "../workflows/agents/host_sessions.ts";
import { mayChangeFiles } from "./call_effects.ts";
import type { EndedCall, HookEvent } from "../hosts/event.ts";
import { isOurTool } from "./relevance.ts";

const KEY_CHARS = 20;

function resultDigest({ tool, kind, outcome, exitCode, output }: EndedCall): string | undefined {
  if (output === undefined) return undefined;
  const comparable = kind === "shell" ? comparableOutput(output, outcome) : output;
  return callDigest(tool, `${exitCode}\n${comparable}`);
}

export type DigestedEnding = DigestedCall & Pick<EndedCall, "late">;

async function digested(call: EndedCall): Promise<DigestedEnding> {
  const { tool, kind, outcome, key, id, late } = call;
  // An edit that failed changed nothing, but a command that failed may have.
  const changes = !call.neverRan && !(kind === "edit" && outcome === "failed") && await mayChangeFiles(call);
  const step = {
    tool,
    ok: outcome === "succeeded",
    unknown: outcome === "unknown" || undefined,
    witnessed: outcome === "failed" || undefined,
    changes: changes || undefined,
    call: callDigest(tool, JSON.stringify(call.input ?? null)),
    result: resultDigest(call),
  };
  return {
    kind: "tool_call",
    step,
    key: `call:${sha256(key).slice(0, KEY_CHARS)}`,
    call_id: callDigest(tool, id),
    late,
  };
}

/** Done before the transaction, which then holds its lock only to write. Our own tools are no part of the work. */
export function digestedCalls({ ended }: HookEvent): Promise<DigestedEnding[]> {
  return Promise.all(ended.filter((call) => !isOurTool(call)).map(digested));
}
