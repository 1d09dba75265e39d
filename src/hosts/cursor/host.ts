import { jsonFile, type McpHost, stdioServers } from "../host.ts";

export const cursor: McpHost = {
  rejectsDots: true,
  recognises: (event) => ["cursor_version", "conversation_id", "workspace_roots"].some((field) => field in event),
  files: (server) => [jsonFile("~/.cursor/mcp.json", { mcpServers: stdioServers(server) })],
};
