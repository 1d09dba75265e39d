import { isObject } from "../platform/json.ts";

/** The tools that are the same for every caller, and refuse a proof as an unknown argument. */
const TOOLS_WITHOUT_PROOF = ["template", "create", "snapshot", "missions"];

/** Known without the tool list, which a hook does not load. */
export function takesProof(tool: string): boolean {
  return !TOOLS_WITHOUT_PROOF.includes(tool);
}

/** Hosts send an argument that the model left out as null or as empty text. */
export function hasProof(args: unknown): boolean {
  return isObject(args) && Boolean(args.client_session_id || args.continuity_token);
}
