import { jsonFile, type McpHost, stdioServers } from "../host.ts";

export const cursor: McpHost = {
  rejectsDots: true,
  files: (server) => [jsonFile("~/.cursor/mcp.json", { mcpServers: stdioServers(server) })],
};
