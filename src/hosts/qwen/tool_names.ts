// Qwen Code names an MCP tool `mcp__SERVER__TOOL`. If that has a character such as a dot, or is too long, it puts
// underscores for those characters, cuts the name and ends it with a hash. A once rule must still find the tool.
import { mcpNameIn, textIn } from "../claude_format.ts";
import type { HostCall } from "../event.ts";

/** A 32-bit hash, in base 36. */
const HASH = /_[01][0-9a-z]{6}$/;

const MAX_NAME_CHARS = 63;

export function mcpOf(toolName: unknown): HostCall["mcp"] {
  const name = textIn(toolName) ?? "";
  const mcp = mcpNameIn(name.replace(HASH, ""));
  return mcp && name.length === MAX_NAME_CHARS && HASH.test(name) ? { ...mcp, isCut: true } : mcp;
}
