import { stringOf } from "../../platform/json.ts";
import { jsonFile, type McpHost, stdioServers } from "../host.ts";

export const vscode: McpHost = {
  rejectsDots: true,
  recognises: ({ hookEventName, transcript_path, tool_name }) =>
    hookEventName !== undefined || tool_name === "run_in_terminal" || /copilot-chat/i.test(stringOf(transcript_path)),
  files: (server) => [jsonFile(".vscode/mcp.json in the project", { servers: stdioServers(server) })],
};
