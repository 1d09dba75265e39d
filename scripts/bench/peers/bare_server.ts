// The least that a durable MCP tool can cost: the SDK's own server and transport, and one insert a call.
import { DatabaseSync } from "node:sqlite";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Server } from "../../../src/mcp/sdk.ts";

const database = new DatabaseSync(Deno.args[0] as string);
database.exec(
  "pragma journal_mode = wal; pragma synchronous = full; pragma fullfsync = on; create table calls (body text)",
);
const insert = database.prepare("insert into calls values (?)");
const server = new Server({ name: "bare", version: "1" }, { capabilities: { tools: {} } });
server.fallbackRequestHandler = ({ params }) => {
  const text = JSON.stringify(insert.run(JSON.stringify(params)));
  return Promise.resolve({ content: [{ type: "text", text }] });
};
await server.connect(new StdioServerTransport());
