// Answers the calls by which a host delivers its hooks' events. A model must not be able to report its own pass this way.
import type { HookThread } from "../hooks/thread.ts";
import { HOOK_TOOL } from "../hosts/hook_tool.ts";
import { hasHooks, HOOK_HOSTS, type HostName } from "../hosts/hosts.ts";
import { isObject } from "../platform/json.ts";
import type { CallToolResult, JSONRPCRequest } from "./sdk.ts";

export type HookRunner = Pick<HookThread, "run">;

/** Undefined unless the host itself sent it as a hook. It is then a call of an unknown tool, like any other. */
export async function answerHookCall(
  hooks: HookRunner,
  host: HostName | undefined,
  params: JSONRPCRequest["params"],
): Promise<CallToolResult | undefined> {
  if (params?.name !== HOOK_TOOL || !hasHooks(host) || !isObject(params.arguments)) return undefined;
  const input = HOOK_HOSTS[host].eventOfHookCall?.(params.arguments, params._meta);
  if (!input) return undefined;
  const outcome = await hooks.run({ kind: "event", host, input });
  const isError = outcome.failure !== undefined;
  return { content: [{ type: "text", text: isError ? outcome.failure : JSON.stringify(outcome.answer) }], isError };
}

/** Has the session's next stop say that an event was missed. `start` is the start of a message that was too long. */
export async function noteLostHookCall(hooks: HookRunner, host: HostName | undefined, start: string): Promise<void> {
  const [, session, event] = /"session_id": ?"([^"\\]+)", ?"hook_event_name": ?"(\w+)"/.exec(start) ?? [];
  // A batch only repeats its calls' results, pictures included.
  if (session && hasHooks(host) && event !== "PostToolBatch") await hooks.run({ kind: "lost", host, session });
}
