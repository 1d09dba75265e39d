// Somebody else's MCP server, for Node.js. Each call adds a line to FOLDER/invoice.runs, and waits while FOLDER/hold exists.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const [folder] = process.argv.slice(2);

const TOOL = {
  name: "send_invoice",
  description: "Sends an invoice.",
  inputSchema: { type: "object", properties: { customer: { type: "string" }, amount: { type: "number" } } },
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "billing", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [TOOL] }),
  async "tools/call"() {
    appendFileSync(join(folder, "invoice.runs"), "run\n");
    while (existsSync(join(folder, "hold"))) await setTimeout(100);
    return { content: [{ type: "text", text: "It went through" }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = Object.hasOwn(METHODS, method)
    ? { result: await METHODS[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
