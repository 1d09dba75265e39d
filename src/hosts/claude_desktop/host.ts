import { SERVER_NAME } from "../../platform/program.ts";
import { jsonFile, type McpHost } from "../host.ts";

export const claudeDesktop: McpHost = {
  rejectsDots: true,
  files(server) {
    const path = "claude_desktop_config.json, as opened by Settings > Developer > Edit Config";
    return [jsonFile(path, { mcpServers: { [SERVER_NAME]: server } })];
  },
};
