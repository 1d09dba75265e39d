// Most events need nothing from us. These rules load no store, so that such a hook ends as early as it can.
import { SERVER_NAME } from "../platform/program.ts";
import { hasProof, takesProof } from "../tools/proofs.ts";
import type { HookEvent, HostCall } from "./events.ts";

/** A person may name the server anything that holds our name. */
export function isOurTool({ mcp }: HostCall): boolean {
  return mcp?.server.includes(SERVER_NAME) ?? false;
}

/** A proof is a secret, so it goes only to a server of exactly our name. One that the model gave wins. */
export function needsProof({ mcp, input }: HostCall): boolean {
  if (mcp?.server !== SERVER_NAME || !takesProof(mcp.tool)) return false;
  return !hasProof(input);
}

/** Whether a pause could deny the call. */
export function isActing({ kind }: HostCall): boolean {
  return kind === "shell" || kind === "edit";
}

export function isRelevant({ moment, call, ended }: HookEvent, enforce: boolean): boolean {
  if (call) return needsProof(call) || (enforce && isActing(call));
  return moment !== "after_tool" || !ended.every(isOurTool);
}
