import { jsonFile, type McpHost, stdioServers } from "../host.ts";

export const vscode: McpHost = {
  rejectsDots: true,
  files: (server) => [jsonFile(".vscode/mcp.json in the project", { servers: stdioServers(server) })],
};
